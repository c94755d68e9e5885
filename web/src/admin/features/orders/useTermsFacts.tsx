import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { formatHours } from '../../../shared/hours';
import { useFormat } from '../../format/useFormat';
import type { OrderDetailsFragment } from './operations.generated';

/** The terms of use that an order was bought on, as items for `Facts`. */
export function useTermsFacts(order: OrderDetailsFragment): [string, ReactNode][] {
  const { t, i18n } = useTranslation();
  const format = useFormat();
  const lines = (texts: (string | false | null)[]) =>
    texts.some(Boolean) && texts.map((text, index) => text && <div key={index}>{text}</div>);
  return [
    [t('terms.validDays'), order.validDays],
    [t('terms.hours'), order.hours.length > 0 && lines([...formatHours(order.hours, i18n.language), order.timeZone])],
    [t('terms.minimumSpend'), order.minimumSpend && format.money(order.minimumSpend)],
    [
      t('terms.returns'),
      lines([order.returnWhenLapsed && t('terms.returnWhenLapsed'), order.buyerMayReturn && t('terms.buyerMayReturn')]),
    ],
  ];
}
