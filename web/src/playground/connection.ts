import type { TypedDocumentNode } from '@graphql-typed-document-node/core';
import type { Fetcher, FetcherParams } from '@graphiql/toolkit';
import { getOperationAST, GraphQLError, OperationTypeNode, parse, print, type ExecutionResult } from 'graphql';
import { createClient } from 'graphql-ws';
import { BUYER_TOKEN, ISSUE_TOKEN } from './examples';

type HeaderMap = Record<string, string>;

async function post<Data = Record<string, unknown>>(params: FetcherParams, headers: HeaderMap): Promise<ExecutionResult<Data>> {
  const response = await fetch('/graphql', {
    method: 'POST',
    headers: { 'content-type': 'application/json', 'accept-language': document.documentElement.lang, ...headers },
    // With credentials of its own, a request behaves as it would from outside the admin site.
    credentials: headers.authorization ? 'omit' : 'same-origin',
    body: JSON.stringify(params),
  });
  if (!response.headers.get('Content-Type')?.includes('json')) {
    return { errors: [new GraphQLError(`HTTP ${response.status}: ${await response.text()}`)] };
  }
  return (await response.json()) as ExecutionResult<Data>;
}

const bearer = (key: string): HeaderMap => (key ? { authorization: `Bearer ${key}` } : {});

/** Runs one of the page's own queries, with the API key if there is one and else with the staff cookie. */
export function ask<Data>(document: TypedDocumentNode<Data, Record<string, never>>, apiKey = '') {
  return post<Data>({ query: print(document) }, bearer(apiKey));
}

/** `stopped` is the page's doing: GraphiQL runs one operation at a time, and stops it at a change of tab. */
export type SubscriptionState = 'none' | 'running' | 'stopped';

function subscribe(
  { query, variables, operationName }: FetcherParams,
  { authorization }: HeaderMap,
  report: (state: SubscriptionState) => void,
): AsyncIterable<ExecutionResult> {
  const client = createClient({
    url: `${location.origin.replace(/^http/, 'ws')}/graphql`,
    connectionParams: authorization ? { Authorization: authorization } : {},
  });
  // The client closes its socket when the iteration stops.
  const results = client.iterate({ query, variables, operationName }) as AsyncIterableIterator<ExecutionResult>;
  let state: SubscriptionState = 'running';
  report(state);
  const end = (how: SubscriptionState) => {
    if (state === 'running') report((state = how));
  };

  const iterator: AsyncIterator<ExecutionResult> = {
    async next() {
      let more = false;
      try {
        const result = await results.next();
        more = !result.done;
        return result;
      } finally {
        if (!more) end('none');
      }
    },
    async return() {
      end('stopped');
      await results.return?.();
      return { done: true, value: undefined };
    },
  };
  return { [Symbol.asyncIterator]: () => iterator };
}

/** The token in an answer to `issueBuyerToken` or `issueTestBuyerToken`, under whatever alias. */
function tokenIn({ data }: ExecutionResult): string | undefined {
  const payloads = Object.values(data ?? {}) as ({ token?: unknown } | null)[];
  // An invitation has a token too, but only a JWT has three parts.
  return payloads
    .map((payload) => payload?.token)
    .find((token): token is string => typeof token === 'string' && token.split('.').length === 3);
}

/** The operation to run. GraphiQL's own reading lags the editor, so just after a change of tab it names the last tab's. */
function operationIn({ query, operationName }: FetcherParams) {
  try {
    const document = parse(query);
    return getOperationAST(document, operationName) ?? getOperationAST(document);
  } catch {
    // The server says what is wrong with it.
    return null;
  }
}

interface FetcherSettings {
  apiKey: () => string;
  /** Whom to sign in when a tab needs a buyer before any token has been issued. */
  buyerId: string;
  noTokenMessage: () => string;
  onSubscription: (state: SubscriptionState) => void;
}

/** Sends GraphiQL's requests. A tab's own Authorization header comes first, then the API key, then the staff cookie. */
export function createFetcher({ apiKey, buyerId, noTokenMessage, onSubscription }: FetcherSettings): Fetcher {
  let buyerToken: string | undefined;

  return async (params, options) => {
    const headers = bearer(apiKey());
    // The schema is public, and reading it must not sign a buyer in.
    if (params.operationName === 'IntrospectionQuery' && !options?.documentAST) return post(params, {});

    for (const [name, value] of Object.entries(options?.headers ?? {})) headers[name.toLowerCase()] = String(value);
    if (headers.authorization?.includes(BUYER_TOKEN)) {
      buyerToken ??= tokenIn(await post({ query: ISSUE_TOKEN, variables: { buyerId } }, bearer(apiKey())));
      if (!buyerToken) return { errors: [new GraphQLError(noTokenMessage())] };
      headers.authorization = headers.authorization.replace(BUYER_TOKEN, buyerToken);
    }

    const operation = operationIn(params);
    if (operation) params = { ...params, operationName: operation.name?.value };
    if (operation?.operation === OperationTypeNode.SUBSCRIPTION) return subscribe(params, headers, onSubscription);

    const result = await post(params, headers);
    buyerToken = tokenIn(result) ?? buyerToken;
    return result;
  };
}
