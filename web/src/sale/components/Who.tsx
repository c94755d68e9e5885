import type { useBuyer } from '../buyer';
import { useTexts } from '../texts';

/** Who is signed in. */
export function Who({ session }: { session: ReturnType<typeof useBuyer> }) {
  const t = useTexts();
  const buyer = session.refused ? null : session.buyer;
  return <>{buyer && <span className="who">{t('page.buyer', { id: buyer.id })}</span>}</>;
}
