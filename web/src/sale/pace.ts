// How long the page waits between requests. The server sets the unit, and lengthens it when it is busy.

const IDLE_POLL_AFTER_MS = 2_000;
/** However busy the server says it is, the page asks again in the end. */
const MAX_HINT_MS = 60_000;

let pollAfterMs = IDLE_POLL_AFTER_MS;

/** Waits, as multiples of the server's X-Poll-After-Ms. */
export const Pace = {
  AT_ONCE: 1,
  SOON: 1.5,
  STEADY: 2,
  SLOW: 5,
  SLOWER: 10,
  SELDOM: 30,
  RARE: 60,
} as const;

/** Takes the X-Poll-After-Ms header of an answer, if it had one. */
export function setPollAfter(header: string | null): void {
  if (Number(header) > 0) pollAfterMs = Math.min(Number(header), MAX_HINT_MS);
}

/** From half to one and a half times `ms`, so that a crowd that was turned away together does not return together. */
export function jitter(ms: number): number {
  return ms * (0.5 + Math.random());
}

export function pollWaitMs(pace: number): number {
  return jitter(pace * pollAfterMs);
}

/** The wait after a refusal that said when to return. It is never shorter, since the server would refuse again. */
export function hintedWaitMs(retryAfterMs: number): number {
  return Math.min(retryAfterMs, MAX_HINT_MS) * (1 + Math.random() / 2);
}
