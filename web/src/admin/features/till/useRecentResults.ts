import { useEffect, useState } from 'react';
import { recall, remember } from '../../../shared/storage';
import { useSession } from '../../api/session';

const KEPT_RESULTS = 5;

export interface TillResult {
  /** `unknown`: an attempt to redeem it got no answer. */
  outcome: 'yes' | 'no' | 'unknown' | 'undone';
  code: string;
  title?: string;
  at: string;
}

/** This cashier's last results in this tab, newest first. They outlast a reload. */
export function useRecentResults() {
  const slot = `till.recent.${useSession().me.email}`;
  const [results, setResults] = useState(() => JSON.parse(recall(slot) ?? '[]') as TillResult[]);
  useEffect(() => remember(slot, JSON.stringify(results)), [slot, results]);

  // A newer result for a code replaces the older, but only its undoing replaces a yes.
  const add = (result: TillResult) =>
    setResults((known) =>
      [
        result,
        ...known.filter(({ code, outcome }) => code !== result.code || (outcome === 'yes' && result.outcome !== 'undone')),
      ].slice(0, KEPT_RESULTS),
    );
  return [results, add] as const;
}
