/** Takes a credential out of the address, so that it is not shared, bookmarked or shown with the page. */
export function takeFromFragment(name: string): string | null {
  const params = new URLSearchParams(location.hash.slice(1));
  const value = params.get(name);
  if (value === null) return null;
  history.replaceState(history.state, '', location.pathname + location.search);
  return value.trim();
}
