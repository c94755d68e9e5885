import { codeOf, RequestError, retryAfterOf } from './api';
import type { RefusalFragment } from './operations.generated';
import { hintedWaitMs, jitter } from './pace';

export const MAX_ATTEMPTS = 20;
const FIRST_DELAY_MS = 200;
const MAX_DELAY_MS = 5_000;

/** After these, the same request may still succeed, or may already have. */
const TRANSIENT = new Set(['IN_PROGRESS', 'BUSY', 'UNAVAILABLE', 'RATE_LIMITED', 'OFFLINE']);

export function isTransient(code: string): boolean {
  return TRANSIENT.has(code);
}

/** The wait after the given number of failures in a row. */
function backoffMs(failures: number): number {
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
      const hintMs = retryAfterOf(error);
      await sleep(hintMs > 0 ? hintedWaitMs(hintMs) : backoffMs(attempts));
    }
  }
}

/** A mutation's result, or its refusal thrown, so that callers handle both kinds of failure in one place. */
export function accepted<T>(result: T | null | undefined, userErrors: readonly RefusalFragment[]): T {
  if (result) return result;
  throw new RequestError(userErrors[0]?.code ?? 'INTERNAL', userErrors[0]?.retryAfterMs ?? 0);
}
