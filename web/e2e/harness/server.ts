import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { inject, vi } from 'vitest';

const START_TIMEOUT_MS = 60_000;
const PORT_ATTEMPTS = 50;

/** The developer's own settings must not point a test at a real database. */
const environment = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('DOORBUSTER_')));

/** Below the ports that the system hands out: any socket could take one of those before a start, or during a restart. */
async function freePort(): Promise<number> {
  for (let attempts = 1; ; attempts++) {
    const port = randomInt(10_100, 12_000);
    const probe = createServer().listen(port, '127.0.0.1');
    try {
      await once(probe, 'listening');
      await once(probe.close(), 'close');
      return port;
    } catch (error) {
      if (attempts === PORT_ATTEMPTS) throw error;
    }
  }
}

/** The real binary, on a free loopback port and a data folder of its own. */
export class Server {
  url = '';
  /** An API key with the owner role. */
  key = '';
  /** Everything that the process has printed. */
  output = '';
  private dataDir = '';
  private flags: string[] = [];
  private process?: ChildProcess;

  static async create(flags: string[] = []): Promise<Server> {
    const server = new Server();
    server.flags = flags;
    server.dataDir = await mkdtemp(join(tmpdir(), 'doorbuster-e2e-'));
    server.url = `http://127.0.0.1:${await freePort()}`;
    try {
      await server.start();
      server.key = await server.command('key', 'create', '--name', 'Test key', '--role', 'owner');
    } catch (error) {
      await server.remove();
      throw error;
    }
    return server;
  }

  /** Starts the process, or starts it again after `kill`. */
  async start(): Promise<void> {
    const args = ['serve', '--listen', new URL(this.url).host, '--data-dir', this.dataDir, ...this.flags];
    const child = spawn(inject('binary'), args, { env: environment });
    this.process = child;
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (this.output += String(chunk)));
    const ready = () =>
      fetch(`${this.url}/readyz`).then(
        (response) => response.ok,
        () => false,
      );
    await vi.waitUntil(async () => child.exitCode !== null || (await ready()), { timeout: START_TIMEOUT_MS });
    if (child.exitCode !== null) throw new Error(`the server exited:\n${this.output}`);
  }

  async kill(): Promise<void> {
    if (this.process?.kill('SIGKILL')) await once(this.process, 'exit');
  }

  async remove(): Promise<void> {
    await this.kill();
    await rm(this.dataDir, { recursive: true, force: true });
  }

  /** Runs another of the binary's commands on the same data, and gives what it prints. */
  async command(...args: string[]): Promise<string> {
    const { stdout } = await promisify(execFile)(inject('binary'), [...args, '--data-dir', this.dataDir], { env: environment });
    return stdout.trim();
  }

  /** Waits for the server to print a link whose path starts so, and gives it from the path on. */
  printedLink(start: string): Promise<string> {
    return vi.waitUntil(() => new RegExp(`${start}[^\\s"]*`).exec(this.output)?.[0], { timeout: START_TIMEOUT_MS });
  }

  /** Runs an operation that has one field, and gives that field. Errors and refusals throw. */
  async api<Result>(query: string, variables: object = {}, bearer = this.key): Promise<Result> {
    const response = await fetch(`${this.url}/graphql`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(bearer && { authorization: `Bearer ${bearer}` }) },
      body: JSON.stringify({ query, variables }),
    });
    const answer = (await response.json()) as { data?: Record<string, { userErrors?: unknown[] } | null>; errors?: unknown };
    const [result] = Object.values(answer.data ?? {});
    if (answer.errors || result?.userErrors?.length) throw new Error(`${query}\n${JSON.stringify(answer)}`);
    return result as Result;
  }
}
