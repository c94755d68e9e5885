import type { AllowanceFragment } from '../operations.generated';
import { useFormats, useTexts } from '../texts';

/** What the buyer has left, and of which limit. */
export function Allowance({ of: { scope, limit, remaining, resetsAt } }: { of: AllowanceFragment }) {
  const t = useTexts();
  const formats = useFormats();
  const sentences = [
    t(`limit.${scope}`, { limit }),
    remaining > 0 ? t('limit.left', { remaining }) : t('limit.used'),
    remaining === 0 && resetsAt && t('limit.resets', { time: formats.time(resetsAt) }),
  ];
  return (
    <p className="small" role="status">
      {sentences.filter(Boolean).join(' ')}
    </p>
  );
}
