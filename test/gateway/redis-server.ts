import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';

export const HAS_REDIS = spawnSync('redis-server', ['--version']).status === 0;

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A real redis-server on loopback that saves nothing, so that it is empty after a restart. */
export async function startRedis(given?: number) {
  const port = given ?? (await freePort());
  const settings = ['--bind', '127.0.0.1', '--port', String(port), '--save', '', '--dbfilename', `unused-${port}.rdb`];
  const child = spawn('redis-server', settings, { cwd: tmpdir(), env: { PATH: process.env.PATH } });
  const exited = once(child, 'exit');
  await new Promise((resolve, reject) => {
    child.stdout.on('data', (chunk) => String(chunk).includes('Ready to accept') && resolve(undefined));
    exited.then(() => reject(new Error('redis-server did not start')), reject);
  });
  return {
    port,
    url: `redis://127.0.0.1:${port}`,
    child,
    async kill() {
      child.kill('SIGKILL');
      await exited;
    },
  };
}
