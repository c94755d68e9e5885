import { createInstance } from 'i18next';
import { closestLanguage, languages } from './languages';

/** One file of texts in one language, by key. */
export type Catalogue = Record<string, string>;

/** A catalogue's keys as code spells them: `left_one` and `left_other` are both `left`. */
export type KeyOf<Texts> = WithoutPlural<keyof Texts & string>;
type WithoutPlural<Key extends string> = Key extends `${infer Base}_${Intl.LDMLPluralRule}` ? Base : Key;

export type Translator<Key> = (key: Key, values?: Record<string, string | number>) => string;

/** Merges catalogues, given by their paths, into an i18next instance that speaks the language closest to `wanted`. */
export function createTranslations(catalogues: Record<string, Catalogue>, wanted: string, offered = languages) {
  const resources: Record<string, { translation: Catalogue }> = {};
  for (const [path, texts] of Object.entries(catalogues)) {
    const language = path.slice(path.lastIndexOf('/') + 1, -'.json'.length);
    resources[language] = { translation: { ...resources[language]?.translation, ...texts } };
  }
  const i18n = createInstance();
  void i18n.init({
    lng: closestLanguage(wanted, offered).tag,
    fallbackLng: offered[0].tag,
    resources,
    keySeparator: false,
    nsSeparator: false,
    initAsync: false,
    showSupportNotice: false,
    // React escapes what it renders.
    interpolation: { escapeValue: false },
  });
  return i18n;
}
