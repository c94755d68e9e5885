// Some in-app browsers refuse all storage. The page then works from memory, until it is reloaded.
const memory = new Map<string, string>();

/** Reads a value that lasts as long as this tab. */
export function recall(key: string): string | null {
  try {
    return memory.get(key) ?? sessionStorage.getItem(`doorbuster.${key}`);
  } catch {
    return null;
  }
}

/** Keeps a value for this tab, or with null forgets it. */
export function remember(key: string, value: string | null): void {
  memory.delete(key);
  try {
    if (value === null) sessionStorage.removeItem(`doorbuster.${key}`);
    else sessionStorage.setItem(`doorbuster.${key}`, value);
  } catch {
    if (value !== null) memory.set(key, value);
  }
}

/** Reads a choice that lasts on this device. */
export function savedPreference(key: string): string | null {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

export function savePreference(key: string, value: string): void {
  try {
    localStorage.setItem(key, value);
  } catch {
    // Without storage, the choice lasts until the page is closed.
  }
}
