import { useLocation, useSearchParams } from 'react-router';

type Changes = Record<string, string | readonly string[] | null>;

const PAGE_ROWS = 25;

/** A list's filters, kept in the URL. `setFilters` drops empty values and goes back to the first page. */
export function useUrlFilters() {
  const [params, setParams] = useSearchParams();
  function setFilters(changes: Changes) {
    // The router's copy lags a render behind, which would lose the first of two quick changes.
    const next = new URLSearchParams(location.search);
    next.delete('after');
    for (const [name, value] of Object.entries(changes)) {
      next.delete(name);
      for (const one of [value].flat()) if (one) next.append(name, one);
    }
    setParams(next, { replace: true });
  }
  return [params, setFilters] as const;
}

/** A list's page, kept in the URL. The API pages forward only, so the way back is kept in the history entry. */
export function usePaging() {
  const [params, setParams] = useSearchParams();
  const trail = (useLocation().state as { trail?: (string | null)[] } | null)?.trail ?? [];
  const after = params.get('after');
  function go(cursor: string | null, nextTrail: (string | null)[], replace = false) {
    const next = new URLSearchParams(params);
    if (cursor) next.set('after', cursor);
    else next.delete('after');
    setParams(next, { state: { trail: nextTrail }, replace });
  }
  return {
    variables: { first: PAGE_ROWS, after },
    knowsPrevious: trail.length > 0,
    next: (cursor: string | null) => go(cursor, [...trail, after]),
    previous: () => go(trail.at(-1) ?? null, trail.slice(0, -1)),
    /** Like `previous`, but Back will not return to this page. */
    abandon: () => go(trail.at(-1) ?? null, trail.slice(0, -1), true),
  };
}
