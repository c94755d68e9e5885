// GraphiQL has no settings for what is mended here, so the elements are changed as it makes them.
import { useEffect, useState, type RefObject } from 'react';
import type { Translate } from './texts';

interface EditorElement extends HTMLElement {
  CodeMirror: {
    setOption(name: 'screenReaderLabel', value: string): void;
    addKeyMap(keys: Record<string, false>): void;
    removeKeyMap(keys: Record<string, false>): void;
  };
}

/** In the order of the page. */
const EDITORS = ['query', 'variables', 'headers', 'answer'] as const;
/** Tab must leave an editor, or a keyboard never gets out of it. */
const LEAVE_TAB_ALONE = { Tab: false, 'Shift-Tab': false } as const;

/** An ARIA tab cannot hold buttons, and these hold two. As a plain list, screen readers get both. */
function mendTabs(root: HTMLElement) {
  root.querySelector('.graphiql-tabs')?.removeAttribute('role');
  for (const tab of root.querySelectorAll('.graphiql-tab[aria-selected]')) {
    tab.firstElementChild?.setAttribute('aria-current', String(tab.getAttribute('aria-selected')));
    tab.removeAttribute('aria-selected');
    tab.removeAttribute('role');
  }
}

/** Makes the GraphiQL under `root` work by keyboard and screen reader. It is true once the editors have loaded. */
export function useAccessibleEditors(root: RefObject<HTMLElement | null>, t: Translate): boolean {
  const [ready, setReady] = useState(false);
  const labels = EDITORS.map((name) => t(`editor.${name}`)).join('\n');

  useEffect(() => {
    const element = root.current;
    if (!element) return;
    const mended = new WeakSet<EditorElement>();
    const mend = () => {
      mendTabs(element);
      const editors = element.querySelectorAll<EditorElement>('#graphiql-session .CodeMirror');
      if (editors.length < EDITORS.length) return;
      editors.forEach((editor, index) => {
        if (mended.has(editor)) return;
        mended.add(editor);
        editor.CodeMirror.setOption('screenReaderLabel', labels.split('\n')[index] ?? '');
        editor.CodeMirror.removeKeyMap(LEAVE_TAB_ALONE);
        editor.CodeMirror.addKeyMap(LEAVE_TAB_ALONE);
        editor.querySelector('.CodeMirror-scroll')?.setAttribute('tabindex', '0');
      });
      setReady(true);
    };
    const observer = new MutationObserver(mend);
    observer.observe(element, { subtree: true, childList: true, attributeFilter: ['aria-selected'] });
    mend();
    return () => observer.disconnect();
  }, [root, labels]);

  return ready;
}
