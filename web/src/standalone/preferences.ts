// Language and theme for the two pages that do without the admin site's libraries.
import { useSyncExternalStore } from 'react';

export type Language = 'en' | 'zh-CN';
export type Theme = 'light' | 'dark';

interface Preferences {
  language: Language;
  theme: Theme;
}

/** The admin site keeps its choices under the same keys. */
const STORAGE_KEYS = { language: 'doorbuster.language', theme: 'mantine-color-scheme-value' };
const systemDark = matchMedia('(prefers-color-scheme: dark)');
const listeners = new Set<() => void>();
const chosen: Partial<Preferences> = {};

function saved(name: keyof Preferences): string | null {
  try {
    return localStorage.getItem(STORAGE_KEYS[name]);
  } catch {
    return null;
  }
}

function resolve(): Preferences {
  const language = chosen.language ?? new URLSearchParams(location.search).get('lang') ?? saved('language') ?? navigator.language;
  const theme = chosen.theme ?? saved('theme');
  const resolved: Preferences = {
    language: /^zh/i.test(language) ? 'zh-CN' : 'en',
    theme: theme === 'dark' || (theme !== 'light' && systemDark.matches) ? 'dark' : 'light',
  };
  document.documentElement.lang = resolved.language;
  document.documentElement.dataset.theme = resolved.theme;
  return resolved;
}

let current = resolve();

function update(): void {
  current = resolve();
  listeners.forEach((listener) => listener());
}
systemDark.addEventListener('change', update);

export function choose<Name extends keyof Preferences>(name: Name, value: Preferences[Name]): void {
  chosen[name] = value;
  update();
  try {
    localStorage.setItem(STORAGE_KEYS[name], value);
  } catch {
    // Without storage, the choice lasts until the page is closed.
  }
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function usePreferences(): Preferences {
  return useSyncExternalStore(subscribe, () => current);
}

/** Makes the hook that looks texts up in the chosen language and fills in their {{placeholders}}. */
export function translator<Key extends string>(texts: Record<Language, Record<Key, string>>) {
  return function useTexts() {
    const { language } = usePreferences();
    return (key: Key, values: Record<string, string | number> = {}) =>
      texts[language][key].replace(
        /\{\{(\w+)\}\}/g,
        (placeholder, name: string) => values[name]?.toLocaleString(language) ?? placeholder,
      );
  };
}
