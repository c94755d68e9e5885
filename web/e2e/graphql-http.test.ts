import { auditServer } from 'graphql-http';
import { expect } from 'vitest';
import { test } from './harness';

test('the API passes every audit of GraphQL over HTTP', async ({ server }) => {
  const results = await auditServer({ url: `${server.url}/graphql` });
  const failures = results.flatMap((result) => (result.status === 'ok' ? [] : [`${result.name}: ${result.reason}`]));
  expect(failures).toEqual([]);
  expect(results).toHaveLength(61);
});
