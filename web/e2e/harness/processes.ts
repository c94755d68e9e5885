import { spawn, type ChildProcess } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { vi } from 'vitest';

export const START_TIMEOUT_MS = 60_000;
const PORT_ATTEMPTS = 50;
// Each of Vitest's workers has its own ports, so that none takes the port of a server that another is restarting.
const PORTS_EACH = 400;
const FIRST_PORT = 10_100 + (Number(process.env.VITEST_POOL_ID ?? 0) % 4) * PORTS_EACH;

/** The developer's own settings must not point a test at a real database. */
export const environment = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('DOORBUSTER_')));

/** Below the ports that the system hands out: any socket could take one of those before a start, or during a restart. */
export async function freePort(): Promise<number> {
  for (let attempts = 1; ; attempts++) {
    const port = FIRST_PORT + randomInt(PORTS_EACH);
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

/** A program that serves until it is killed, and can be started again. */
export class Daemon {
  /** Everything that it has printed. */
  output = '';
  private child?: ChildProcess;
  private readonly command: string[];
  private readonly isReady: () => boolean | Promise<boolean>;

  constructor(command: string[], isReady: () => boolean | Promise<boolean>) {
    this.command = command;
    this.isReady = isReady;
  }

  /** Starts it, unless it is running. */
  async start(): Promise<void> {
    if (this.child) return;
    const [program, ...args] = this.command;
    const child = spawn(program, args, { env: environment });
    await once(child, 'spawn');
    this.child = child;
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (this.output += String(chunk)));
    await vi.waitUntil(async () => child.exitCode !== null || (await this.isReady()), { timeout: START_TIMEOUT_MS });
    if (child.exitCode !== null) throw new Error(`${program} exited:\n${this.output}`);
  }

  async kill(): Promise<void> {
    const { child } = this;
    this.child = undefined;
    if (child?.kill('SIGKILL')) await once(child, 'exit');
  }
}
