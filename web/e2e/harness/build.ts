import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { TestProject } from 'vitest/node';

declare module 'vitest' {
  interface ProvidedContext {
    binary: string;
    /** Whether a test's server is two, on PostgreSQL and Redis. */
    cluster: boolean;
  }
}

const root = join(import.meta.dirname, '..', '..', '..');

/** Finds or builds the binary, once for the whole run. It serves web/dist as it stands, so build the pages first. */
export default function setup(project: TestProject) {
  const given = process.env.DOORBUSTER_TEST_BINARY;
  const binary = given
    ? resolve(root, given)
    : join(root, '.cache', process.platform === 'win32' ? 'doorbuster.exe' : 'doorbuster');
  if (!given) {
    mkdirSync(dirname(binary), { recursive: true });
    execFileSync('go', ['build', '-o', binary, '.'], { cwd: root, stdio: 'inherit' });
  }
  project.provide('binary', binary);
}
