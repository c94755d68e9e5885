import { checkoutLink, payableTogether, sumOf, takesSeveralOrders } from '../checkout';
import { timeLeft } from '../clock';
import type { MyOrderFragment } from '../operations.generated';
import { useShop } from '../shopContext';
import { useFormats, useTexts } from '../texts';
import { PayButton } from './PayButton';

const twoDigits = (n: number) => String(n).padStart(2, '0');

/** How long an unpaid order is held, and how to pay for it. Of those that are paid together, the first has the button. */
export function Payment({ order }: { order: MyOrderFragment }) {
  const t = useTexts();
  const formats = useFormats();
  const { campaign, now, wallet } = useShop();
  const deadline = order.expiresAt ?? campaign.endsAt;
  const left = timeLeft(deadline, now);
  const hosted = campaign.hostedCheckout;
  const together = hosted || takesSeveralOrders(campaign.checkoutUrl) ? payableTogether(wallet.orders, order, now) : [order];
  const ids = together.map(({ id }) => id);
  const leads = ids[0] === order.id;
  const link = checkoutLink(campaign.checkoutUrl, order.id, ids);
  const amount = formats.money(sumOf(together));

  if (left.total === 0) return <p className="standing">{t('pay.timeUp')}</p>;

  const label = t(ids.length > 1 ? 'pay.all' : 'pay.now', { amount, orders: ids.length });
  const long = left.days > 0 || left.hours > 0;
  return (
    <>
      <p className="pay-timer" role="timer">
        <span>{t('pay.timeLeft')}</span>{' '}
        <b>{long ? formats.duration(left.total) : `${twoDigits(left.minutes)}:${twoDigits(left.seconds)}`}</b>
      </p>
      {long && <p className="small">{t('pay.by', { time: formats.time(deadline) })}</p>}
      {link && leads && (
        <a className="button" href={link} rel="noreferrer">
          {label}
        </a>
      )}
      {hosted && leads && <PayButton orderIds={ids}>{label}</PayButton>}
      {!leads && <p className="small">{t('pay.withOthers', { id: ids[0] ?? '' })}</p>}
      <p className="small">{link || hosted ? t('pay.help') : t('pay.atShop', { amount })}</p>
    </>
  );
}
