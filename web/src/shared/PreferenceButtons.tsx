import { Moon, Sun } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { chooseLanguage } from './i18n/browser';
import { languages } from './i18n/languages';
import { chooseTheme, useTheme } from './theme';

/** Picks the language and switches the theme. The page styles `.preference`. */
export function PreferenceButtons({ languageLabel, darkLabel }: { languageLabel: string; darkLabel: string }) {
  const { i18n } = useTranslation();
  const dark = useTheme() === 'dark';
  return (
    <>
      <select
        className="preference"
        aria-label={languageLabel}
        value={i18n.language}
        onChange={(event) => chooseLanguage(event.target.value)}
      >
        {languages.map(({ tag, name }) => (
          <option key={tag} value={tag} lang={tag}>
            {name}
          </option>
        ))}
      </select>
      <button
        type="button"
        className="preference"
        aria-label={darkLabel}
        aria-pressed={dark}
        onClick={() => chooseTheme(dark ? 'light' : 'dark')}
      >
        {dark ? <Sun size={18} aria-hidden /> : <Moon size={18} aria-hidden />}
      </button>
    </>
  );
}
