import type { TypedDocumentString } from './operations.generated';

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

interface Answer<Data> {
  data?: Data | null;
  errors?: { extensions?: { code?: string } }[];
}

/** Sends one operation, as the buyer if there is a token. It throws only RequestError. */
export async function request<Data, Variables>(
  document: TypedDocumentString<Data, Variables>,
  variables: Variables,
  token?: string,
): Promise<Data> {
  const response = await fetch('/graphql', {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', ...(token && { Authorization: `Bearer ${token}` }) },
    // The staff cookie lets a manager preview a draft, but must never stand in for the buyer.
    credentials: token ? 'omit' : 'same-origin',
    body: JSON.stringify({ query: document.toString(), variables }),
    signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
  }).catch(() => {
    throw new RequestError('OFFLINE');
  });

  // A proxy's error page is not JSON, and neither is an answer that was cut short.
  const answer = (await response.json().catch(() => null)) as Answer<Data> | null;
  if (answer?.data && !answer.errors?.length) return answer.data;

  const fallback = response.status === 429 ? 'RATE_LIMITED' : answer?.errors ? 'INTERNAL' : 'UNAVAILABLE';
  const retryAfterSeconds = Number(response.headers.get('Retry-After')) || 0;
  throw new RequestError(answer?.errors?.[0]?.extensions?.code ?? fallback, retryAfterSeconds * 1000);
}
