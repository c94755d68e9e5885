import { useEffect, useState, type FormEvent } from 'react';
import { ask } from './connection';
import { ViewerDocument } from './operations.generated';
import { useTexts } from './texts';

type Viewer = { name: string; role: string } | 'loading' | 'nobody';

const MAY_ISSUE_TOKENS = ['OWNER', 'SHOP'];

/** Says whom the requests run as, and takes an API key. */
export function Credentials({ apiKey, onApiKey }: { apiKey: string; onApiKey: (key: string) => void }) {
  const t = useTexts();
  const [viewer, setViewer] = useState<Viewer>('loading');

  useEffect(() => {
    let current = true;
    const check = async () => {
      const me = (await ask(ViewerDocument, apiKey).catch(() => null))?.data?.me;
      if (current) setViewer(me ?? 'nobody');
    };
    const recheck = () => void check();
    recheck();
    // Signing in happens in another tab.
    addEventListener('focus', recheck);
    return () => {
      current = false;
      removeEventListener('focus', recheck);
    };
  }, [apiKey]);

  const submit = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    const key = String(new FormData(event.currentTarget).get('key')).trim();
    if (key) setViewer('loading');
    onApiKey(key);
  };

  return (
    <div className="credentials">
      <p role="status">
        {viewer === 'nobody' && apiKey && <b>{t('auth.badKey')}</b>}
        {viewer === 'nobody' && !apiKey && (
          <>
            {t('auth.nobody')}{' '}
            <a href="/admin" target="_blank" rel="noreferrer">
              {t('auth.signIn')}
            </a>
          </>
        )}
        {typeof viewer === 'object' && (
          <>
            {t(apiKey ? 'auth.key' : 'auth.cookie', { name: viewer.name, role: viewer.role.toLowerCase() })}{' '}
            {!MAY_ISSUE_TOKENS.includes(viewer.role) && t('auth.weakRole')}
          </>
        )}
      </p>
      {apiKey ? (
        <button type="button" onClick={() => onApiKey('')}>
          {t('auth.forget')}
        </button>
      ) : (
        <form onSubmit={submit}>
          <input
            name="key"
            type="password"
            autoComplete="off"
            required
            aria-label={t('auth.keyLabel')}
            placeholder={t('auth.keyLabel')}
          />
          <button type="submit">{t('auth.use')}</button>
        </form>
      )}
    </div>
  );
}
