import { useFormats, useTexts } from '../texts';

/** When a code can be redeemed, if that is limited. */
export function Validity({ of }: { of: { validFrom: string | null; validUntil: string | null } }) {
  const t = useTexts();
  const formats = useFormats();
  return (
    <>
      {of.validFrom && <p className="small">{t('valid.from', { time: formats.time(of.validFrom) })}</p>}
      {of.validUntil && <p className="small">{t('valid.until', { time: formats.time(of.validUntil) })}</p>}
    </>
  );
}
