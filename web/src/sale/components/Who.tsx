import type { Session } from '../buyer';
import { Account } from '../signin/Account';
import { useTexts } from '../texts';

/** Who is signed in, and the way in or out. */
export function Who({ session }: { session: Session }) {
  const t = useTexts();
  const buyer = session.refused ? null : session.buyer;
  return (
    <>
      {buyer && <span className="who">{t('page.buyer', { id: buyer.id })}</span>}
      <Account session={session} />
    </>
  );
}
