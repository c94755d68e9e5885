import { useTexts } from '../texts';

/** A sentence about the page as a whole, with a button that asks the server again. */
export function Notice({ text, button, onPress }: { text: string; button?: string; onPress: () => Promise<void> }) {
  const t = useTexts();
  return (
    <div className="notice" role="status">
      <p>{text}</p>
      <button type="button" className="button quiet" onClick={() => void onPress()}>
        {button ?? t('page.retry')}
      </button>
    </div>
  );
}
