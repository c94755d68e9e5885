import { Moon, Sun } from 'lucide-react';
import { choose, usePreferences } from './preferences';

/** Switches language and theme. The page styles `.preference`. */
export function PreferenceButtons({ darkLabel }: { darkLabel: string }) {
  const { language, theme } = usePreferences();
  const other = language === 'en' ? 'zh-CN' : 'en';
  const dark = theme === 'dark';
  return (
    <>
      <button type="button" className="preference" lang={other} onClick={() => choose('language', other)}>
        {other === 'en' ? 'English' : '中文'}
      </button>
      <button
        type="button"
        className="preference"
        aria-label={darkLabel}
        aria-pressed={dark}
        onClick={() => choose('theme', dark ? 'light' : 'dark')}
      >
        {dark ? <Sun size={18} aria-hidden /> : <Moon size={18} aria-hidden />}
      </button>
    </>
  );
}
