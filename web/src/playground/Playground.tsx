import { useCallback, useEffect, useState } from 'react';
import { takeFromFragment } from '../shared/fragment';
import { PreferenceButtons } from '../shared/PreferenceButtons';
import { recall, remember } from '../shared/storage';
import { ask } from './connection';
import { Credentials } from './Credentials';
import { Editor } from './Editor';
import { ExampleVouchersDocument } from './operations.generated';
import { useTexts } from './texts';

const KEY_SLOT = 'playground.key';

type Example = { voucherId: string; buyable: boolean } | 'loading' | 'failed';

/** Prefers a voucher that anyone can buy at once. */
async function findExample(): Promise<Example> {
  const data = (await ask(ExampleVouchersDocument).catch(() => null))?.data;
  if (!data) return 'failed';
  const open = data.onSale.nodes.find(({ campaign }) => campaign.allocation === 'FIRST_COME' && !campaign.invitedOnly);
  return { voucherId: (open ?? data.onSale.nodes[0] ?? data.newest.nodes[0])?.id ?? '1', buyable: open !== undefined };
}

function storedKey(): string {
  const arrived = takeFromFragment('key');
  if (arrived) remember(KEY_SLOT, arrived);
  return recall(KEY_SLOT) ?? '';
}

export function Playground() {
  const t = useTexts();
  const [apiKey, setApiKey] = useState(storedKey);
  const [example, setExample] = useState<Example>('loading');

  const load = useCallback(() => void findExample().then(setExample), []);
  useEffect(load, [load]);

  useEffect(() => {
    const onHashChange = () => setApiKey(storedKey());
    addEventListener('hashchange', onHashChange);
    return () => removeEventListener('hashchange', onHashChange);
  }, []);

  const changeKey = (key: string) => {
    remember(KEY_SLOT, key || null);
    setApiKey(key);
  };

  return (
    <>
      <title>{`${t('title')} · Doorbuster`}</title>
      <header className="bar">
        <h1>
          <img src="/favicon.svg" alt="Doorbuster" width={24} height={24} />
          {t('title')}
        </h1>
        <Credentials apiKey={apiKey} onApiKey={changeKey} />
        <PreferenceButtons languageLabel={t('language')} darkLabel={t('dark')} />
      </header>
      <main>
        {example === 'loading' && (
          <p className="note" role="status">
            {t('loading')}
          </p>
        )}
        {example === 'failed' && (
          <p className="note" role="alert">
            {t('failed')}{' '}
            <button type="button" onClick={load}>
              {t('retry')}
            </button>
          </p>
        )}
        {typeof example === 'object' && (
          <>
            {!example.buyable && <p className="note">{t('nothingOnSale')}</p>}
            <Editor voucherId={example.voucherId} apiKey={apiKey} />
          </>
        )}
      </main>
    </>
  );
}
