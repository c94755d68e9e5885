import { defineConfig } from 'vitest/config';

const inBrowser = {
  globalSetup: 'e2e/harness/build.ts',
  expect: { poll: { timeout: 30_000 } },
  // Tests spend much of their time waiting for a countdown or a poll.
  maxWorkers: 3,
  testTimeout: 120_000,
  hookTimeout: 120_000,
};

const CLUSTER_ONLY = 'e2e/cluster.test.ts';

export default defineConfig({
  test: {
    projects: [
      { test: { name: 'unit', include: ['src/**/*.test.ts'], isolate: false } },
      {
        test: { ...inBrowser, name: 'e2e', include: ['e2e/**/*.test.ts'], exclude: [CLUSTER_ONLY], provide: { cluster: false } },
      },
      {
        // The main journeys again, on PostgreSQL and Redis with two servers. Any file of e2e/ can be listed here.
        test: {
          ...inBrowser,
          name: 'cluster',
          include: [CLUSTER_ONLY, 'e2e/sale-queues.test.ts'],
          provide: { cluster: true },
        },
      },
    ],
  },
});
