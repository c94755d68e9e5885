// What stands around the servers in the cluster tests: PostgreSQL, Redis and a balancer.
import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, request, type IncomingMessage } from 'node:http';
import { connect, type Socket } from 'node:net';
import { pipeline, type Duplex } from 'node:stream';
import { promisify } from 'node:util';
import { Daemon, freePort } from './processes';

/** An empty database on the server that tools/withservers started, and a Redis of its own. */
export async function startStores() {
  const postgres = process.env.DOORBUSTER_TEST_DATABASE_URL;
  if (!postgres) throw new Error('These tests need PostgreSQL: go run ./tools/withservers npm run e2e:cluster');
  const name = `browser_${randomBytes(8).toString('hex')}`;
  const psql = (statement: string) => promisify(execFile)('psql', ['-X', '-c', statement, postgres]);
  await psql(`CREATE DATABASE ${name}`);
  const database = new URL(postgres);
  database.pathname = name;

  const port = await freePort();
  const args = ['--bind', '127.0.0.1', '--port', String(port), '--save', ''];
  const isReady = () => redis.output.includes('Ready to accept connections');
  let redis = new Daemon(['redis-server', ...args], isReady);
  await redis.start().catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
    redis = new Daemon(['valkey-server', ...args], isReady);
    return redis.start();
  });

  return {
    flags: ['--database-url', database.href, '--redis-url', `redis://127.0.0.1:${port}`],
    async remove() {
      await redis.kill();
      await psql(`DROP DATABASE ${name} WITH (FORCE)`);
    },
  };
}

/**
 * Listens on `port`, and hands each request and WebSocket to the next of `backends` that takes a connection, so that
 * nothing can rely on meeting one server twice. With all of them down, it hangs up. It gives a function that stops it.
 */
export async function startBalancer(port: number, backends: number[]): Promise<() => void> {
  let turn = 0;
  async function nextBackend(): Promise<Socket> {
    const first = turn++;
    for (let tried = 0; ; tried++) {
      const socket = connect(backends[(first + tried) % backends.length], '127.0.0.1');
      try {
        await once(socket, 'connect');
        return socket;
      } catch (error) {
        if (tried === backends.length - 1) throw error;
      }
    }
  }

  const balancer = createServer((incoming, outgoing) => {
    const hangUp = () => outgoing.destroy();
    nextBackend().then((socket) => {
      outgoing.on('close', () => socket.destroy());
      const { method, url: path, headers } = incoming;
      const forwarded = request({ method, path, headers, createConnection: () => socket }, (answer) => {
        outgoing.writeHead(answer.statusCode ?? 502, answer.headers);
        pipeline(answer, outgoing, () => undefined);
      });
      incoming.pipe(forwarded.on('error', hangUp));
    }, hangUp);
  });

  balancer.on('upgrade', (incoming: IncomingMessage, client: Duplex) => {
    const hangUp = () => client.destroy();
    client.on('error', hangUp);
    nextBackend().then((socket) => {
      const headers = Object.entries(incoming.headers).map(([name, value]) => `${name}: ${String(value)}\r\n`);
      socket.write(`GET ${incoming.url} HTTP/1.1\r\n${headers.join('')}\r\n`);
      pipeline(client, socket, client, hangUp);
    }, hangUp);
  });

  await once(balancer.listen(port, '127.0.0.1'), 'listening');
  return () => balancer.close().closeAllConnections();
}
