import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { useBuyer } from '../buyer';
import type { MyOrderFragment, SaleCampaignFragment } from '../operations.generated';
import { isOpen, isOpenWin, isReleased } from '../orderState';
import { isAllGone, type Phase } from '../phase';
import { ShopContext } from '../shopContext';
import { SignInPrompt } from '../signin/Account';
import { storefront } from '../storefront';
import { useTexts } from '../texts';
import type { Sale } from '../useSale';
import { useWallet } from '../useWallet';
import { DrawProof } from './DrawProof';
import { Notice } from './Notice';
import { OrderCard } from './OrderCard';
import { VoucherCard } from './VoucherCard';

interface Props {
  campaign: SaleCampaignFragment;
  phase: Phase;
  sale: Sale;
  session: ReturnType<typeof useBuyer>;
}

/** Refusals that show the page to be behind, about the sale or about the buyer and the clock. */
const STALE_SALE = new Set(['NOT_FOUND', 'NOT_STARTED', 'ENDED', 'PAUSED', 'DRAW_ONLY']);
const STALE_WALLET = new Set(['LIMIT_REACHED', 'INVALID_STATE', 'ALREADY_REDEEMED', 'NOT_FOUND', 'NOT_STARTED']);
/** After these, the action may have been done. The wallet is read until it answers, and then shows whether it was. */
const UNANSWERED = new Set(['OFFLINE', 'UNAVAILABLE', 'IN_PROGRESS', 'INTERNAL']);

/** The buyer's vouchers and those on sale. */
export function Shop({ campaign, phase, sale, session }: Props) {
  const t = useTexts();
  const { now } = sale;
  const buyer = session.refused ? null : session.buyer;
  const wallet = useWallet(campaign, phase, buyer?.token, session.onRefused);
  const [justBought, setJustBought] = useState<string | null>(null);
  useStockAfterRelease(wallet.orders, sale);

  const onFailure = (code: string, voucherId?: string) => {
    if (code === 'UNAUTHENTICATED') session.onRefused();
    if (code === 'SOLD_OUT' && voucherId) sale.markSoldOut(voucherId);
    if (code === 'TOO_FEW_LEFT') void sale.refreshUncached();
    if (STALE_SALE.has(code)) void sale.refresh();
    if (STALE_WALLET.has(code) || UNANSWERED.has(code)) void wallet.refresh();
  };
  const onBought = (bought: MyOrderFragment[]) => {
    wallet.putOrder(...bought);
    setJustBought(bought.at(-1)?.id ?? null);
  };

  const orders = [...wallet.orders].sort((a, b) => Number(isOpen(b, now)) - Number(isOpen(a, now)));
  const won = orders.find((order) => isOpenWin(order, now));
  const awaitsNothing = orders.every(isReleased) && !Object.values(wallet.entries).some((entry) => entry?.status === 'WAITING');
  const signedOut = !buyer && phase !== 'ended';

  return (
    <ShopContext value={{ campaign, phase, now, buyer, wallet, onFailure, onBought }}>
      {session.refused && (
        <p className="notice" role="alert">
          {t(session.byEmail ? 'signIn.ended' : 'refusal.UNAUTHENTICATED')}
        </p>
      )}
      {signedOut && storefront.emailSignIn && <SignInPrompt early={phase === 'upcoming'} />}
      {signedOut && !storefront.emailSignIn && !session.refused && <p className="notice">{t('page.signedOut')}</p>}
      {buyer && wallet.failure && wallet.failure !== 'RATE_LIMITED' && (
        <Notice text={t('mine.failed')} onPress={wallet.refresh} />
      )}
      <p className="visually-hidden" role="status">
        {won && t('mine.announceWin', { title: won.title })}
      </p>

      {orders.length > 0 && (
        <section aria-labelledby="mine">
          <h2 id="mine">{t('mine.title')}</h2>
          <div className="cards">
            {orders.map((order) => (
              <OrderCard key={order.id} order={order} fresh={order.id === justBought || order === won} />
            ))}
          </div>
        </section>
      )}

      <section aria-labelledby="offers">
        <div className="section-head">
          <h2 id="offers">{t('offers.title')}</h2>
          {sale.live && <span className="live">{t('offers.live')}</span>}
        </div>
        {campaign.vouchers.length === 0 && <p className="notice">{t('offers.none')}</p>}
        <div className="cards">
          {campaign.vouchers.map((voucher) => (
            <VoucherCard key={voucher.id} voucher={voucher} />
          ))}
        </div>
      </section>
      {isAllGone(campaign, phase) && awaitsNothing && (
        <Notice text={t('offers.allGone')} button={t('offers.checkAgain')} onPress={sale.refresh} />
      )}

      {campaign.drawCommitment && <DrawProof commitment={campaign.drawCommitment} seed={campaign.drawSeed} />}
    </ShopContext>
  );
}

/** Shows the unit of an order that is cancelled or runs out as on sale again, even if the page had stopped asking. */
function useStockAfterRelease(orders: MyOrderFragment[], sale: Sale): void {
  const held = useRef(new Set<string>());
  const onRelease = useEffectEvent(() => {
    if (!sale.live) void sale.refreshUncached();
  });
  useEffect(() => {
    if (orders.some((order) => isReleased(order) && held.current.has(order.id))) onRelease();
    held.current = new Set(orders.filter((order) => !isReleased(order)).map(({ id }) => id));
  }, [orders]);
}
