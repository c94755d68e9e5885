import { getI18n, setI18n } from 'react-i18next';
import { savedPreference, savePreference } from '../storage';
import { createTranslations, type Catalogue } from './translations';

const STORAGE_KEY = 'doorbuster.language';

/** Gives an app's catalogues to `useTranslation`, in the language of the address, the last choice or the browser. */
export function startTranslations(catalogues: Record<string, Catalogue>) {
  const wanted = new URLSearchParams(location.search).get('lang') ?? savedPreference(STORAGE_KEY) ?? navigator.language;
  const i18n = createTranslations(catalogues, wanted);
  const markPage = () => document.documentElement.setAttribute('lang', i18n.language);
  markPage();
  i18n.on('languageChanged', markPage);
  setI18n(i18n);
  return i18n;
}

/** Switches the language, and remembers it on this device for all three apps. */
export function chooseLanguage(tag: string): void {
  savePreference(STORAGE_KEY, tag);
  void getI18n().changeLanguage(tag);
}
