// The floor for a Node gateway: parse the body, swap the model, print it again, and pipe the reply.
import { createServer } from 'node:http';
import { Pool } from 'undici';

const [port, upstream] = process.argv.slice(2);
const pool = new Pool(new URL(upstream).origin, { connections: 64 });
const headers = { 'content-type': 'application/json' };

createServer((request, response) => {
  const chunks = [];
  request.on('data', (chunk) => chunks.push(chunk));
  request.on('end', async () => {
    const body = JSON.stringify({ ...JSON.parse(Buffer.concat(chunks)), model: 'small' });
    const reply = await pool.request({ path: request.url, method: 'POST', headers, body });
    response.writeHead(reply.statusCode, { 'content-type': reply.headers['content-type'] });
    reply.body.pipe(response);
  });
}).listen(Number(port), '127.0.0.1');
