import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { USAGE } from '../../test/gateway/mock-provider.js';
import { MOCK_WIRES } from '../../test/gateway/mock-wires.js';

export const LAST_WORD = 'word199';

/** Prebuilt chat replies, with no parsing, so that the gateway is the bottleneck. A stream is 200 events with no pause. */
export async function startInstantProvider(): Promise<{ url: string; server: Server }> {
  const answer = { model: 'small', pieces: Array.from({ length: 200 }, (_, at) => ` word${at}`), usage: USAGE };
  const wire = MOCK_WIRES['openai-chat'];
  const whole = Buffer.from(JSON.stringify(wire.whole({ ...answer, pieces: [LAST_WORD] })));
  const events = Object.values(wire.stream(answer, { stream_options: { include_usage: true } })).flat();
  const server = createServer((request, response) => {
    let streamed: boolean | undefined;
    request.on('data', (chunk: Buffer) => {
      streamed ??= chunk.subarray(0, 2048).includes('"stream":true');
    });
    request.on('end', () => {
      response.setHeader('content-type', streamed ? 'text/event-stream' : 'application/json');
      if (streamed) for (const event of events) response.write(event);
      response.end(streamed ? undefined : whole);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${(server.address() as { port: number }).port}/v1`, server };
}
