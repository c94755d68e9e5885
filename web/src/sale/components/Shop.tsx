import { useState } from 'react';
import type { useBuyer } from '../buyer';
import type { MyOrderFragment, SaleCampaignFragment } from '../operations.generated';
import type { Phase } from '../phase';
import { ShopContext } from '../shopContext';
import { useTexts } from '../texts';
import { useWallet } from '../useWallet';
import { DrawProof } from './DrawProof';
import { OrderCard } from './OrderCard';
import { VoucherCard } from './VoucherCard';

interface Props {
  campaign: SaleCampaignFragment;
  phase: Phase;
  now: number;
  live: boolean;
  session: ReturnType<typeof useBuyer>;
  onStale: () => Promise<void>;
}

/** Refusals that show the page to be behind, about the sale or about the buyer. */
const STALE_SALE = new Set(['NOT_FOUND', 'NOT_STARTED', 'ENDED', 'PAUSED', 'DRAW_ONLY']);
const STALE_WALLET = new Set(['LIMIT_REACHED', 'INVALID_STATE', 'ALREADY_REDEEMED', 'NOT_FOUND']);

const isOver = (order: MyOrderFragment) => order.status === 'CANCELLED' || order.status === 'EXPIRED';

/** The buyer's vouchers and those on sale. */
export function Shop({ campaign, phase, now, live, session, onStale }: Props) {
  const t = useTexts();
  const buyer = session.refused ? null : session.buyer;
  const wallet = useWallet(campaign, phase, buyer?.token, session.onRefused);
  const [justBought, setJustBought] = useState<string | null>(null);

  const onFailure = (code: string) => {
    if (code === 'UNAUTHENTICATED') session.onRefused();
    if (STALE_SALE.has(code) || (code === 'SOLD_OUT' && !live)) void onStale();
    if (STALE_WALLET.has(code)) void wallet.refresh();
  };
  const onBought = (order: MyOrderFragment) => {
    wallet.putOrder(order);
    setJustBought(order.id);
  };

  const orders = [...wallet.orders].sort((a, b) => Number(isOver(a)) - Number(isOver(b)));
  const won = orders.find((order) => order.source !== 'PURCHASE' && !isOver(order));

  return (
    <ShopContext value={{ campaign, phase, now, buyer, wallet, onFailure, onBought }}>
      {session.refused && (
        <p className="notice" role="alert">
          {t('refusal.UNAUTHENTICATED')}
        </p>
      )}
      {!session.refused && !buyer && phase !== 'ended' && <p className="notice">{t('page.signedOut')}</p>}
      {buyer && wallet.state === 'failed' && (
        <div className="notice" role="status">
          <p>{t('mine.failed')}</p>
          <button type="button" className="button quiet" onClick={() => void wallet.refresh()}>
            {t('page.retry')}
          </button>
        </div>
      )}
      <p className="visually-hidden" role="status">
        {won && t('mine.announceWin', { title: won.title })}
      </p>

      {orders.length > 0 && (
        <section aria-labelledby="mine">
          <h2 id="mine">{t('mine.title')}</h2>
          <div className="cards">
            {orders.map((order) => (
              <OrderCard key={order.id} order={order} fresh={order.id === justBought} />
            ))}
          </div>
        </section>
      )}

      <section aria-labelledby="offers">
        <div className="section-head">
          <h2 id="offers">{t('offers.title')}</h2>
          {live && <span className="live">{t('offers.live')}</span>}
        </div>
        {campaign.vouchers.length === 0 && <p className="notice">{t('offers.none')}</p>}
        <div className="cards">
          {campaign.vouchers.map((voucher) => (
            <VoucherCard key={voucher.id} voucher={voucher} />
          ))}
        </div>
      </section>

      {campaign.drawCommitment && <DrawProof commitment={campaign.drawCommitment} seed={campaign.drawSeed} />}
    </ShopContext>
  );
}
