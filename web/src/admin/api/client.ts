import { createClient as createSocket } from 'graphql-ws';
import { Client, createRequest, fetchExchange, mapExchange, subscriptionExchange } from 'urql';
import type { CombinedError, Exchange, Operation } from 'urql';
import { i18n } from '../i18n';
import { SessionDocument } from './session.generated';

const RECONNECT_FIRST_MS = 500;
const RECONNECT_MAX_MS = 5000;
const PING_EVERY_MS = 10_000;
const PONG_TIMEOUT_MS = 10_000;

/** The one WebSocket. It opens with the first subscription and reconnects for as long as any is left. */
export const socket = createSocket({
  url: `${location.origin.replace(/^http/, 'ws')}/graphql`,
  keepAlive: PING_EVERY_MS,
  retryAttempts: Infinity,
  shouldRetry: () => true,
  retryWait: (retries) => {
    const wait = Math.min(RECONNECT_FIRST_MS * 2 ** retries, RECONNECT_MAX_MS);
    return new Promise((resolve) => setTimeout(resolve, wait));
  },
});

// A connection that dies without closing would leave stale figures looking live.
let pongTimer: ReturnType<typeof setTimeout> | undefined;
socket.on('ping', (received) => {
  if (!received) pongTimer = setTimeout(() => socket.terminate(), PONG_TIMEOUT_MS);
});
socket.on('pong', (received) => {
  if (received) clearTimeout(pongTimer);
});
socket.on('closed', () => clearTimeout(pongTimer));

/** The `extensions.code` of a top-level error. */
export function errorCode(error: CombinedError | undefined): unknown {
  return error?.graphQLErrors[0]?.extensions.code;
}

/** How long a busy server asked to be left alone, if that is why the request failed. */
export function retryAfterMs(error: CombinedError | undefined): number | undefined {
  const wait = error?.graphQLErrors[0]?.extensions.retryAfterMs;
  return typeof wait === 'number' ? wait : undefined;
}

/**
 * Stands in for a cache: after a mutation, every query on the page is read again, unless the mutation's context
 * says `refetch: false`. Refused credentials, or a mutation that gets no answer, make it read the session again.
 */
const refetchExchange: Exchange = (input) => {
  const active = new Map<number, Operation>();
  return mapExchange({
    onOperation(operation) {
      if (operation.kind === 'query') active.set(operation.key, operation);
      if (operation.kind === 'teardown') active.delete(operation.key);
    },
    onResult({ operation, error }) {
      const session = input.client.createRequestOperation('query', createRequest(SessionDocument, {}));
      const mutation = operation.kind === 'mutation';
      const refused = ['UNAUTHENTICATED', 'FORBIDDEN'].includes(String(errorCode(error)));
      if (mutation && operation.context.refetch !== false && retryAfterMs(error) === undefined) {
        active.forEach((query) => input.client.reexecuteOperation(query));
      } else if (operation.key !== session.key && (refused || (mutation && error?.networkError))) {
        input.client.reexecuteOperation(session);
      }
    },
  })(input);
};

/** The admin site's GraphQL client. It signs in by cookie. */
export const client = new Client({
  url: '/graphql',
  preferGetMethod: false,
  requestPolicy: 'network-only',
  fetchOptions: () => ({ headers: { 'accept-language': i18n.language, accept: 'application/json' } }),
  exchanges: [
    refetchExchange,
    fetchExchange,
    subscriptionExchange({
      forwardSubscription: (request) => ({
        subscribe: (sink) => ({ unsubscribe: socket.subscribe({ ...request, query: request.query ?? '' }, sink) }),
      }),
    }),
  ],
});
