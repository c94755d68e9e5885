import { useEffect, useState } from 'react';

/** The server's clock minus the device's. */
let offsetMs: number | null = null;

/**
 * Narrows the offset with one reading of `serverTime`, which was taken between sending and receiving.
 * The estimate errs on the late side, so that the button never opens before the sale does.
 */
export function syncClock(serverTime: string, sentAt: number, receivedAt: number): void {
  const atLeast = Date.parse(serverTime) - receivedAt;
  const atMost = Date.parse(serverTime) - sentAt;
  if (offsetMs === null || offsetMs < atLeast || offsetMs > atMost) offsetMs = atLeast;
}

export function serverNow(): number {
  return Date.now() + (offsetMs ?? 0);
}

/** The server's time, renewed on each of its whole seconds. */
export function useServerNow(): number {
  const [now, setNow] = useState(serverNow);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout>;
    const tick = () => {
      setNow(serverNow());
      timer = setTimeout(tick, 1000 - (serverNow() % 1000));
    };
    timer = setTimeout(tick);
    return () => clearTimeout(timer);
  }, []);
  return now;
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
