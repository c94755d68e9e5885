// Light or dark, for the two apps that do without Mantine.
import { useSyncExternalStore } from 'react';
import { savedPreference, savePreference } from './storage';

export type Theme = 'light' | 'dark';

/** Mantine keeps the admin site's choice under the same key. */
const STORAGE_KEY = 'mantine-color-scheme-value';
const systemDark = matchMedia('(prefers-color-scheme: dark)');
const listeners = new Set<() => void>();
let chosen: Theme | undefined;
let current: Theme;

function update(): void {
  const wanted = chosen ?? savedPreference(STORAGE_KEY);
  current = wanted === 'dark' || (wanted !== 'light' && systemDark.matches) ? 'dark' : 'light';
  document.documentElement.dataset.theme = current;
  listeners.forEach((listener) => listener());
}
update();
systemDark.addEventListener('change', update);

export function chooseTheme(theme: Theme): void {
  chosen = theme;
  savePreference(STORAGE_KEY, theme);
  update();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useTheme(): Theme {
  return useSyncExternalStore(subscribe, () => current);
}
