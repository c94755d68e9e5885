import { useMemo } from 'react';
import { useQuery } from 'urql';
import { SessionContext } from './api/session';
import { SessionDocument } from './api/session.generated';
import { usePolling } from './api/usePolling';
import { QueryView } from './components/QueryView';
import { SignIn } from './features/account/SignIn';
import { Shell } from './Shell';

const SESSION_REFRESH_MS = 60_000;

/** Shows the sign-in form in place of any page, so that a link still leads where it should afterwards. */
export function SessionGate() {
  const query = useQuery({ query: SessionDocument });
  usePolling(query, SESSION_REFRESH_MS);
  const { data } = query[0];
  const session = useMemo(() => data?.me && { me: data.me, clockOffsetMs: Date.parse(data.serverTime) - Date.now() }, [data]);
  if (!session) return <QueryView query={query}>{({ needsOwner }) => <SignIn needsOwner={needsOwner} />}</QueryView>;
  return (
    <SessionContext value={session}>
      <Shell />
    </SessionContext>
  );
}
