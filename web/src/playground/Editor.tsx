import { GraphiQL } from 'graphiql';
import { useEffect, useRef, useState } from 'react';
import { useTheme } from '../shared/theme';
import { createFetcher, type SubscriptionState } from './connection';
import { exampleTabs } from './examples';
import { useTexts } from './texts';
import { useAccessibleEditors } from './useAccessibleEditors';

/** Tabs start afresh at each visit, since the examples name a voucher that is on sale now. Only the history is kept. */
const KEPT = /^graphiql:(queries|favorites)$/;

const storage = {
  getItem: (key: string) => (KEPT.test(key) ? localStorage.getItem(key) : null),
  setItem: (key: string, value: string) => {
    if (KEPT.test(key)) localStorage.setItem(key, value);
  },
  removeItem: (key: string) => localStorage.removeItem(key),
  clear: () =>
    Object.keys(localStorage)
      .filter((key) => KEPT.test(key))
      .forEach((key) => localStorage.removeItem(key)),
  length: 0,
};

const randomWord = () => crypto.getRandomValues(new Uint32Array(1)).join('');

/** GraphiQL with the example tabs. */
export function Editor({ voucherId, apiKey }: { voucherId: string; apiKey: string }) {
  const t = useTexts();
  const theme = useTheme();
  const latest = useRef({ apiKey, t });
  useEffect(() => {
    latest.current = { apiKey, t };
  });

  const [subscription, setSubscription] = useState<SubscriptionState>('none');
  const [{ fetcher, tabs }] = useState(() => {
    const buyerId = `playground-${randomWord()}`;
    return {
      tabs: exampleTabs(t, { voucherId, buyerId, key: `try-${randomWord()}` }),
      fetcher: createFetcher({
        buyerId,
        apiKey: () => latest.current.apiKey,
        noTokenMessage: () => latest.current.t('auth.noToken'),
        onSubscription: setSubscription,
      }),
    };
  });

  const root = useRef<HTMLDivElement>(null);
  const ready = useAccessibleEditors(root, t);

  // Choosing a tab before the editors have loaded would empty the first one.
  return (
    <>
      <div ref={root} className="editor" inert={!ready}>
        <GraphiQL
          fetcher={fetcher}
          defaultTabs={tabs}
          storage={storage}
          forcedTheme={theme}
          defaultEditorToolsVisibility="variables"
          showPersistHeadersSettings={false}
        >
          <GraphiQL.Logo> </GraphiQL.Logo>
        </GraphiQL>
      </div>
      <div role="status">{subscription !== 'none' && <p className="note">{t(`subscription.${subscription}`)}</p>}</div>
    </>
  );
}
