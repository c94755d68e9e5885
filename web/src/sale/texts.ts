import { useTranslation } from 'react-i18next';
import type { Money } from '../shared/schema.generated';
import { formatDuration, formatMoney } from '../shared/format';
import { startTranslations } from '../shared/i18n/browser';
import type { Catalogue, KeyOf, Translator } from '../shared/i18n/translations';
import type en from './en.json';
import type signIn from './signin/en.json';

export type TextKey = KeyOf<typeof en & typeof signIn>;

const i18n = startTranslations(import.meta.glob<Catalogue>('./**/*.json', { eager: true, import: 'default' }));

/** i18next's `t`, with keys that the compiler checks. */
export function useTexts(): Translator<TextKey> {
  const { t } = useTranslation();
  return (key, values) => t(key, { ...values });
}

/** The sentence for a refusal. The API may add codes, and those get a general one. */
export function refusalKey(code: string): TextKey {
  const key = `refusal.${code}`;
  return i18n.exists(key) ? (key as TextKey) : 'refusal.INTERNAL';
}

export function isFree({ amount }: Money): boolean {
  return Number(amount) === 0;
}

export function useFormats() {
  const { language } = useTranslation().i18n;
  return {
    money: (money: Money) => formatMoney(money, language),
    duration: (seconds: number) => formatDuration(seconds, language),
    /** In the buyer's own zone, which is named. */
    time(instant: string): string {
      const options = {
        year: 'numeric',
        month: 'short',
        day: 'numeric',
        hour: 'numeric',
        minute: '2-digit',
        timeZoneName: 'short',
      } as const;
      return new Date(instant).toLocaleString(language, options);
    },
  };
}
