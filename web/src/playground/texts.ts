import { useTranslation } from 'react-i18next';
import { startTranslations } from '../shared/i18n/browser';
import type { Catalogue, KeyOf, Translator } from '../shared/i18n/translations';
import type en from './en.json';

startTranslations(import.meta.glob<Catalogue>('./*.json', { eager: true, import: 'default' }));

export type Translate = Translator<KeyOf<typeof en>>;

/** i18next's `t`, with keys that the compiler checks. */
export function useTexts(): Translate {
  const { t } = useTranslation();
  return (key, values) => t(key, { ...values });
}
