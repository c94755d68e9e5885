import { useEffect, useRef } from 'react';
import { checkoutLink } from '../checkout';
import { timeLeft } from '../clock';
import type { MyOrderFragment } from '../operations.generated';
import { useShop } from '../shopContext';
import { useFormats, useTexts } from '../texts';
import { CancelOrder } from './CancelOrder';
import { Code } from './Code';
import { Validity } from './Validity';

/** One of the buyer's orders. A `fresh` one was just bought, and takes the focus. */
export function OrderCard({ order, fresh }: { order: MyOrderFragment; fresh: boolean }) {
  const t = useTexts();
  const formats = useFormats();
  const card = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!fresh) return;
    card.current?.focus({ preventScroll: true });
    card.current?.scrollIntoView({ block: 'nearest' });
  }, [fresh]);

  const usable = order.status === 'PENDING' || order.status === 'CONFIRMED';
  return (
    <article ref={card} tabIndex={-1} className="card order" data-status={order.status} aria-labelledby={`order-${order.id}`}>
      <div className="card-top">
        {usable && order.source !== 'PURCHASE' && <p className="win">{t(`order.from.${order.source}`)}</p>}
        <div className="order-head">
          <h3 id={`order-${order.id}`}>{order.title}</h3>
          <span className="status" role="status">
            {t(`order.${order.status}`)}
          </span>
        </div>
        <p className="small">{t('order.id', { id: order.id })}</p>
        {usable && <Validity of={order} />}
        {order.redeemedAt && <p className="small">{t('order.usedAt', { time: formats.time(order.redeemedAt) })}</p>}
        {order.status === 'EXPIRED' && <p className="small">{t('order.expiredHelp')}</p>}
        {order.refundDue && <p className="standing">{t('order.refundDue')}</p>}
      </div>
      {usable && (
        <div className="card-stub">
          {order.status === 'PENDING' && <Payment order={order} />}
          {order.code && <Code code={order.code} />}
          {order.cancellable && <CancelOrder orderId={order.id} onCancelled={() => card.current?.focus()} />}
        </div>
      )}
    </article>
  );
}

function Payment({ order }: { order: MyOrderFragment }) {
  const t = useTexts();
  const formats = useFormats();
  const { campaign, now } = useShop();
  const left = timeLeft(order.expiresAt ?? campaign.endsAt, now);
  const link = checkoutLink(campaign.checkoutUrl, order.id);
  const amount = formats.money(order.price);

  if (left.total === 0) return <p className="standing">{t('pay.timeUp')}</p>;

  const hours = left.days * 24 + left.hours;
  const clock = [...(hours > 0 ? [hours] : []), left.minutes, left.seconds].map((n) => String(n).padStart(2, '0')).join(':');
  return (
    <>
      <p className="pay-timer" role="timer">
        <span>{t('pay.timeLeft')}</span> <b>{clock}</b>
      </p>
      {link && (
        <a className="button" href={link} rel="noreferrer">
          {t('pay.now', { amount })}
        </a>
      )}
      <p className="small">{link ? t('pay.help') : t('pay.atShop', { amount })}</p>
    </>
  );
}
