import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { inject, vi } from 'vitest';
import { startBalancer, startStores } from './cluster';
import { Daemon, environment, freePort, START_TIMEOUT_MS } from './processes';

const urlOf = (port: number) => `http://127.0.0.1:${port}`;

function serve(port: number, flags: string[]): Daemon {
  return new Daemon([inject('binary'), 'serve', '--listen', `127.0.0.1:${port}`, ...flags], () =>
    fetch(`${urlOf(port)}/readyz`).then(
      (response) => response.ok,
      () => false,
    ),
  );
}

/**
 * The real binary, on a free loopback port and a data folder of its own. In the cluster project it is two processes
 * behind a balancer, on PostgreSQL and Redis.
 */
export class Server {
  url = '';
  /** An API key with the owner role. */
  key = '';
  processes: Daemon[] = [];
  private storeFlags: string[] = [];
  private cleanups: (() => unknown)[] = [];

  static async create(flags: string[] = []): Promise<Server> {
    const server = new Server();
    try {
      await (inject('cluster') ? server.startCluster(flags) : server.startEmbedded(flags));
      server.key = await server.command('key', 'create', '--name', 'Test key', '--role', 'owner');
    } catch (error) {
      await server.remove();
      throw error;
    }
    return server;
  }

  private async startEmbedded(flags: string[]): Promise<void> {
    const dataDir = await mkdtemp(join(tmpdir(), 'doorbuster-e2e-'));
    this.cleanups.push(() => rm(dataDir, { recursive: true, force: true }));
    this.storeFlags = ['--data-dir', dataDir];
    this.url = urlOf(await this.addProcess(flags));
  }

  private async startCluster(flags: string[]): Promise<void> {
    const stores = await startStores();
    this.cleanups.push(() => stores.remove());
    this.storeFlags = stores.flags;
    const backends = [await this.addProcess(flags), await this.addProcess(flags)];
    const port = await freePort();
    this.cleanups.push(await startBalancer(port, backends));
    this.url = urlOf(port);
  }

  /** Starts one more process on the same stores, and gives its port. */
  private async addProcess(flags: string[]): Promise<number> {
    const port = await freePort();
    this.processes.push(serve(port, [...this.storeFlags, ...flags]));
    await this.start();
    return port;
  }

  /** Everything that the processes have printed. */
  get output(): string {
    return this.processes.map(({ output }) => output).join('');
  }

  /** Starts whatever is not running. */
  async start(): Promise<void> {
    await Promise.all(this.processes.map((daemon) => daemon.start()));
  }

  async kill(): Promise<void> {
    await Promise.all(this.processes.map((daemon) => daemon.kill()));
  }

  async remove(): Promise<void> {
    await this.kill();
    for (const cleanup of this.cleanups.splice(0)) await cleanup();
  }

  /** Runs another of the binary's commands on the same data, and gives what it prints. */
  async command(...args: string[]): Promise<string> {
    const { stdout } = await promisify(execFile)(inject('binary'), [...args, ...this.storeFlags], { env: environment });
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
