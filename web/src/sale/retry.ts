import { codeOf, RequestError } from './api';

export const MAX_ATTEMPTS = 20;
const FIRST_DELAY_MS = 200;
const MAX_DELAY_MS = 5_000;
const MAX_RETRY_AFTER_MS = 30_000;

/** After these, the same request may still succeed, or may already have. */
const TRANSIENT = new Set(['IN_PROGRESS', 'BUSY', 'UNAVAILABLE', 'RATE_LIMITED', 'OFFLINE']);

export function isTransient(code: string): boolean {
  return TRANSIENT.has(code);
}

/** From half to one and a half times `ms`, so that a crowd that was turned away together does not return together. */
export function jitter(ms: number): number {
  return ms * (0.5 + Math.random());
}

/** The wait after the given number of failures in a row. */
export function backoffMs(failures: number): number {
  return jitter(Math.min(FIRST_DELAY_MS * 2 ** (failures - 1), MAX_DELAY_MS));
}

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Repeats `attempt` while it fails for a transient reason, and then throws the last failure. */
export async function withRetries<T>(attempt: () => Promise<T>, onRetry?: (code: string) => void): Promise<T> {
  for (let attempts = 1; ; attempts++) {
    try {
      return await attempt();
    } catch (error) {
      if (!isTransient(codeOf(error)) || attempts === MAX_ATTEMPTS) throw error;
      onRetry?.(codeOf(error));
      const asked = error instanceof RequestError ? Math.min(error.retryAfterMs, MAX_RETRY_AFTER_MS) : 0;
      await sleep(asked + backoffMs(attempts));
    }
  }
}

/** A mutation's result, or its refusal thrown, so that callers handle both kinds of failure in one place. */
export function accepted<T>(result: T | null | undefined, userErrors: readonly { code: string }[]): T {
  if (result) return result;
  throw new RequestError(userErrors[0]?.code ?? 'INTERNAL');
}
