import { use } from 'react';
import { useTranslation } from 'react-i18next';
import { formatHours } from '../../shared/hours';
import type { MyOrderFragment, OfferFragment } from '../operations.generated';
import { ShopContext } from '../shopContext';
import { isFree, useFormats, useTexts } from '../texts';

/** The terms of use of a voucher on sale, or those that an order was bought on. */
export function Validity({ of }: { of: OfferFragment | MyOrderFragment }) {
  const t = useTexts();
  const formats = useFormats();
  const { language } = useTranslation().i18n;
  const campaign = use(ShopContext)?.campaign;
  const { validFrom, validUntil, validDays, minimumSpend } = of;
  const paid = !isFree(of.price);
  const zone = ('timeZone' in of && of.timeZone) || campaign?.timeZone || '';
  const elsewhere = zone !== Intl.DateTimeFormat().resolvedOptions().timeZone;
  const daysHaveBegun = validDays !== null && 'code' in of && of.code !== null;
  // "Until 23:59 on the last day" cannot be misread, as "until 00:00 on the next" can.
  const end = validUntil && daysHaveBegun ? new Date(Date.parse(validUntil) - 1).toISOString() : validUntil;
  const hours = formatHours(of.hours, language).join('; ');

  const lines = [
    minimumSpend && t('valid.minimumSpend', { amount: formats.money(minimumSpend) }),
    validFrom && t('valid.from', { time: formats.time(validFrom) }),
    validDays !== null && !daysHaveBegun && t(paid ? 'valid.daysFromPayment' : 'valid.days', { count: validDays }),
    end && t(validDays !== null && !daysHaveBegun ? 'valid.untilAtLatest' : 'valid.until', { time: formats.time(end) }),
    hours && (elsewhere ? t('valid.hoursInZone', { hours, zone }) : t('valid.hours', { hours })),
    of.returnWhenLapsed && (validUntil || validDays) && t(paid ? 'valid.refundedWhenLapsed' : 'valid.returnedWhenLapsed'),
    of.buyerMayReturn && paid && t('valid.mayReturn'),
  ];
  return lines.filter(Boolean).map((line, index) => (
    <p key={index} className="small">
      {line}
    </p>
  ));
}
