import { useMemo } from 'react';
import { encode } from 'uqr';
import { useTexts } from '../texts';

/** The blank margin that the QR standard asks for. */
const QUIET_ZONE_MODULES = 4;

/** A voucher's code, as text and as a QR code that is black on white in either theme. */
export function Code({ code, hint }: { code: string; hint: string }) {
  const t = useTexts();
  const { size, path } = useMemo(() => {
    const qr = encode(code, { ecc: 'M', border: QUIET_ZONE_MODULES });
    const squares = qr.data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : '')));
    return { size: qr.size, path: squares.join('') };
  }, [code]);

  return (
    <div className="code">
      <svg viewBox={`0 0 ${size} ${size}`} role="img" aria-label={t('order.qr')} shapeRendering="crispEdges">
        <rect width={size} height={size} fill="#fff" />
        <path d={path} fill="#000" />
      </svg>
      <code translate="no">{code}</code>
      <p className="small">{hint}</p>
    </div>
  );
}
