import { checkoutLink } from '../checkout';
import { timeLeft } from '../clock';
import type { MyOrderFragment } from '../operations.generated';
import { useShop } from '../shopContext';
import { useFormats, useTexts } from '../texts';

const twoDigits = (n: number) => String(n).padStart(2, '0');

/** How long an unpaid order is held, and how to pay for it. */
export function Payment({ order }: { order: MyOrderFragment }) {
  const t = useTexts();
  const formats = useFormats();
  const { campaign, now } = useShop();
  const deadline = order.expiresAt ?? campaign.endsAt;
  const left = timeLeft(deadline, now);
  const link = checkoutLink(campaign.checkoutUrl, order.id);
  const amount = formats.money(order.price);

  if (left.total === 0) return <p className="standing">{t('pay.timeUp')}</p>;

  const long = left.days > 0 || left.hours > 0;
  return (
    <>
      <p className="pay-timer" role="timer">
        <span>{t('pay.timeLeft')}</span>{' '}
        <b>{long ? formats.duration(left.total) : `${twoDigits(left.minutes)}:${twoDigits(left.seconds)}`}</b>
      </p>
      {long && <p className="small">{t('pay.by', { time: formats.time(deadline) })}</p>}
      {link && (
        <a className="button" href={link} rel="noreferrer">
          {t('pay.now', { amount })}
        </a>
      )}
      <p className="small">{link ? t('pay.help') : t('pay.atShop', { amount })}</p>
    </>
  );
}
