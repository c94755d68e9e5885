import type { Money } from '../api/schema.generated';
import { formatMoney } from '../format/text';
import { translator, usePreferences } from '../standalone/preferences';
import en from './en.json';
import zh from './zh.json';

export type TextKey = keyof typeof en;

export const useTexts = translator<TextKey>({ en, 'zh-CN': zh });

/** The sentence for a refusal. The API may add codes, and those get a general one. */
export function refusalKey(code: string): TextKey {
  const key = `refusal.${code}`;
  return key in en ? (key as TextKey) : 'refusal.INTERNAL';
}

export function isFree({ amount }: Money): boolean {
  return Number(amount) === 0;
}

export function useFormats() {
  const { language } = usePreferences();
  return {
    money: (money: Money) => formatMoney(money, language),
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
