import { useCallback, useEffect, useState } from 'react';
import { takeFromFragment } from '../shared/fragment';
import { recall, remember } from '../shared/storage';
import { useSignIn } from './signin/state';

export interface Buyer {
  id: string;
  token: string;
}

/** Reads the buyer ID from a JWT, for display. Only the server checks the signature. */
export function parseBuyer(token: string): Buyer | null {
  const payload = /^[\w-]+\.([\w-]+)\.[\w-]+$/.exec(token)?.[1];
  if (!payload) return null;
  try {
    const bytes = Uint8Array.from(atob(payload.replace(/-/g, '+').replace(/_/g, '/')), (c) => c.charCodeAt(0));
    const { sub } = JSON.parse(new TextDecoder().decode(bytes)) as { sub?: unknown };
    return typeof sub === 'string' && sub !== '' ? { id: sub, token } : null;
  } catch {
    return null;
  }
}

function currentToken(campaignId: string): string | null {
  const arrived = takeFromFragment('token');
  if (arrived) remember(`token.${campaignId}`, arrived);
  return recall(`token.${campaignId}`);
}

export type Session = ReturnType<typeof useBuyer>;

/** The buyer named by the link's #token=..., or else the one who signed in by e-mail, while the server accepts them. */
export function useBuyer(campaignId: string) {
  const [linkToken, setToken] = useState(() => currentToken(campaignId));
  const [refusedTokens, setRefusedTokens] = useState<(string | null)[]>([]);
  const deviceToken = useSignIn().token;
  const works = (token: string | null) => token !== null && parseBuyer(token) !== null && !refusedTokens.includes(token);
  const token = works(linkToken) ? linkToken : (deviceToken ?? linkToken);

  // Following a link that differs only in its fragment does not reload the page.
  useEffect(() => {
    const read = () => setToken(currentToken(campaignId));
    addEventListener('hashchange', read);
    return () => removeEventListener('hashchange', read);
  }, [campaignId]);

  const buyer = token ? parseBuyer(token) : null;
  return {
    buyer,
    byEmail: token === deviceToken,
    refused: token !== null && !works(token),
    onRefused: useCallback(() => setRefusedTokens((known) => (known.includes(token) ? known : [...known, token])), [token]),
  };
}
