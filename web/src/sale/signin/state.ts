import { useSyncExternalStore } from 'react';
import { savedPreference, savePreference } from '../../shared/storage';

// All of this is kept on the device, not in the tab: an in-app browser may start afresh while its visitor reads the mail.
const STORAGE_KEY = 'doorbuster.signIn';
/** An unfinished sign-in is forgotten when its code has run out. */
const UNFINISHED_MS = 10 * 60_000;

/** The button that was pressed while signed out. */
export interface Wish {
  voucherId: string;
  /** How many to buy. Without it, the wish is to join the voucher's draw or waiting list. */
  quantity?: number;
}

interface State {
  token?: string;
  formOpen?: boolean;
  wish?: Wish;
  email?: string;
  /** Set from when a code has been mailed. */
  requestId?: string;
  /** By this device's clock. */
  mailedAt?: number;
  changedAt?: number;
}

function load(): State {
  try {
    const saved = JSON.parse(savedPreference(STORAGE_KEY) ?? '{}') as State;
    return Date.now() - (saved.changedAt ?? 0) < UNFINISHED_MS ? saved : { token: saved.token };
  } catch {
    return {};
  }
}

let state = load();
/** A wish is granted only in the tab where the code was typed. */
let granted: Wish | undefined;
const listeners = new Set<() => void>();

function show(next: State) {
  state = next;
  for (const listener of listeners) listener();
}

function replace(next: State) {
  savePreference(STORAGE_KEY, JSON.stringify({ ...next, changedAt: Date.now() }));
  show(next);
}

function subscribe(listener: () => void) {
  const followOtherTabs = ({ key }: StorageEvent) => {
    const { token } = load();
    if ((key === STORAGE_KEY || key === null) && token !== state.token) show({ token });
  };
  listeners.add(listener);
  addEventListener('storage', followOtherTabs);
  return () => {
    listeners.delete(listener);
    removeEventListener('storage', followOtherTabs);
  };
}

/** The sign-in by e-mail on this device, finished or not. */
export function useSignIn(): State {
  return useSyncExternalStore(subscribe, () => state);
}

export function updateSignIn(changes: State): void {
  replace({ ...state, ...changes });
}

export function openSignIn(wish?: Wish): void {
  updateSignIn({ formOpen: true, wish });
}

export function closeSignIn(): void {
  updateSignIn({ formOpen: false, wish: undefined });
}

export function finishSignIn(token: string): void {
  granted = state.wish;
  replace({ token });
}

export function forgetSignIn(token: string): void {
  if (state.token === token) replace({});
}

/** Gives, once, what the buyer had asked of this voucher before signing in. */
export function takeWish(voucherId: string): Wish | undefined {
  const wish = granted?.voucherId === voucherId ? granted : undefined;
  if (wish) granted = undefined;
  return wish;
}
