import type { MouseEvent, ReactNode } from 'react';
import { refusalKey, useTexts } from '../texts';
import type { Action } from '../useAction';

interface ButtonProps {
  action: Action;
  quiet?: boolean;
  /** Left out, the button is off. */
  onPress?: (event: MouseEvent) => void;
  children: ReactNode;
}

/** It is aria-disabled, not disabled, so that it keeps the keyboard's focus while a request runs. */
export function ActionButton({ action, quiet, onPress, children }: ButtonProps) {
  const t = useTexts();
  return (
    <button
      type="button"
      className={quiet ? 'button quiet' : 'button'}
      aria-disabled={!onPress || action.busy}
      data-busy={action.busy}
      onClick={onPress}
    >
      {action.busy ? t('action.working') : children}
    </button>
  );
}

/** Why an action is taking long, or why it was refused. */
export function ActionMessage({ action: { retryingAfter, failure } }: { action: Action }) {
  const t = useTexts();
  return (
    <>
      <p className="small" role="status">
        {retryingAfter && t(retryingAfter === 'OFFLINE' ? 'action.offline' : 'action.crowded')}
      </p>
      {failure && failure !== 'UNAUTHENTICATED' && (
        <p className="refusal" role="alert">
          {t(refusalKey(failure))}
        </p>
      )}
    </>
  );
}
