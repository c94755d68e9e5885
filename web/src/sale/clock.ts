import { useSyncExternalStore } from 'react';

/** The server's clock minus the device's. */
let offsetMs: number | null = null;
/** The time that the page is drawn for. */
let shownNow = Date.now();
const watchers = new Set<() => void>();

/**
 * Narrows the offset with one reading of `serverTime`, which was taken between sending and receiving.
 * The estimate errs on the late side, so that the button never opens before the sale does.
 */
export function syncClock(serverTime: string, sentAt: number, receivedAt: number): void {
  const atLeast = Date.parse(serverTime) - receivedAt;
  const atMost = Date.parse(serverTime) - sentAt;
  if (offsetMs === null || offsetMs < atLeast || offsetMs > atMost) offsetMs = atLeast;
  // At once, so that no answer is ever drawn by the device's own clock.
  showTime();
}

export function serverNow(): number {
  return Date.now() + (offsetMs ?? 0);
}

function showTime(): void {
  shownNow = serverNow();
  watchers.forEach((watcher) => watcher());
}

function watch(watcher: () => void): () => void {
  const tick = () => {
    showTime();
    timer = setTimeout(tick, 1000 - (serverNow() % 1000));
  };
  let timer = setTimeout(tick);
  watchers.add(watcher);
  return () => {
    watchers.delete(watcher);
    clearTimeout(timer);
  };
}

/** The server's time, renewed on each of its whole seconds and with each reading. */
export function useServerNow(): number {
  return useSyncExternalStore(watch, () => shownNow);
}

/** Days, hours, minutes and seconds until `instant`, rounded up so that zero means now. */
export function timeLeft(instant: string, now: number) {
  const total = Math.max(0, Math.ceil((Date.parse(instant) - now) / 1000));
  return {
    total,
    days: Math.floor(total / 86_400),
    hours: Math.floor(total / 3600) % 24,
    minutes: Math.floor(total / 60) % 60,
    seconds: total % 60,
  };
}
