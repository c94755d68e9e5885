import { useTranslation } from 'react-i18next';
import type { Money } from '../../shared/schema.generated';
import { formatDuration, formatMoney, formatPeriod, formatTime } from '../../shared/format';

/** Formatters in the chosen language. */
export function useFormat() {
  const { t, i18n } = useTranslation();
  const { language } = i18n;
  return {
    number: (value: number) => value.toLocaleString(language),
    money: (money: Money) => formatMoney(money, language),
    price: (money: Money) => (Number(money.amount) === 0 ? t('common.free') : formatMoney(money, language)),
    time: (instant: string, timeZone?: string) => formatTime(instant, language, timeZone),
    period: (from: string, until: string, timeZone: string) => formatPeriod(from, until, language, timeZone),
    duration: (seconds: number) => formatDuration(seconds, language),
  };
}
