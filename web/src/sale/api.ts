import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core';
import { setPollAfter } from './pace';

const REQUEST_TIMEOUT_MS = 15_000;

/** A request that brought no data. `code` is the API's, or OFFLINE when no answer came. */
export class RequestError extends Error {
  readonly code: string;
  readonly retryAfterMs: number;

  constructor(code: string, retryAfterMs = 0) {
    super(code);
    this.code = code;
    this.retryAfterMs = retryAfterMs;
  }
}

/** The API's code for whatever a request threw. */
export function codeOf(error: unknown): string {
  return error instanceof RequestError ? error.code : 'INTERNAL';
}

/** How long the server asked the page to stay away, or zero. */
export function retryAfterOf(error: unknown): number {
  return error instanceof RequestError ? error.retryAfterMs : 0;
}

/** An operation from any of the generated files. */
type Operation<Data, Variables> = DocumentTypeDecoration<Data, Variables> & { toString(): string };

interface Answer<Data> {
  data?: Data | null;
  errors?: { extensions?: { code?: string; retryAfterMs?: number } }[];
}

/** Sends one operation, as the buyer if there is a token. It throws only RequestError. */
export function request<Data, Variables>(
  document: Operation<Data, Variables>,
  variables: Variables,
  token?: string,
  headers?: Record<string, string>,
): Promise<Data> {
  // The server prefers a token to the staff cookie. Leaving cookies out would cost a second connection.
  return send('/graphql', {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', ...(token && { Authorization: `Bearer ${token}` }), ...headers },
    body: JSON.stringify({ query: document.toString(), variables }),
  });
}

/** Runs a query as nobody, at an address that is the same for all. The answer may come from a cache, a second or two old. */
export function requestPublic<Data, Variables>(document: Operation<Data, Variables>, variables: Variables): Promise<Data> {
  const query = document.toString().trim().replace(/\s+/g, ' ');
  return send(`/graphql/public?${new URLSearchParams({ query, variables: JSON.stringify(variables) }).toString()}`, {});
}

async function send<Data>(url: string, init: RequestInit): Promise<Data> {
  const response = await fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) }).catch(() => {
    throw new RequestError('OFFLINE');
  });
  setPollAfter(response.headers.get('X-Poll-After-Ms'));

  // A proxy's error page is not JSON, and neither is an answer that was cut short.
  const answer = (await response.json().catch(() => null)) as Answer<Data> | null;
  if (answer?.data && !answer.errors?.length) return answer.data;

  const reason = answer?.errors?.[0]?.extensions;
  const fallback = response.status === 429 ? 'RATE_LIMITED' : answer?.errors ? 'INTERNAL' : 'UNAVAILABLE';
  const retryAfterSeconds = Number(response.headers.get('Retry-After')) || 0;
  throw new RequestError(reason?.code ?? fallback, reason?.retryAfterMs ?? retryAfterSeconds * 1000);
}
