import { createInstance } from 'i18next';
import { initReactI18next } from 'react-i18next';

type Messages = Record<string, string>;

/** The languages, each under its own name. */
export const languages = { en: 'English', 'zh-CN': '简体中文' };

// The sale page and the playground read the same key.
const STORAGE_KEY = 'doorbuster.language';

const english = import.meta.glob<Messages>(['./en.json', '../{components,features}/*/en.json'], {
  eager: true,
  import: 'default',
});
const chinese = import.meta.glob<Messages>(['./zh.json', '../{components,features}/*/zh.json'], {
  eager: true,
  import: 'default',
});

function merge(files: Record<string, Messages>) {
  return { translation: Object.fromEntries(Object.values(files).flatMap((messages) => Object.entries(messages))) };
}

/** The admin site's translations: every feature's flat files, merged. */
export const i18n = createInstance().use(initReactI18next);

i18n.on('languageChanged', (language) => {
  document.documentElement.lang = language;
});

void i18n.init({
  lng: (localStorage.getItem(STORAGE_KEY) ?? navigator.language).startsWith('zh') ? 'zh-CN' : 'en',
  fallbackLng: 'en',
  resources: { en: merge(english), 'zh-CN': merge(chinese) },
  keySeparator: false,
  nsSeparator: false,
  initAsync: false,
  showSupportNotice: false,
  // React escapes what it renders.
  interpolation: { escapeValue: false },
});

/** Switches the language, and remembers it on this device. */
export function chooseLanguage(language: string) {
  localStorage.setItem(STORAGE_KEY, language);
  void i18n.changeLanguage(language);
}
