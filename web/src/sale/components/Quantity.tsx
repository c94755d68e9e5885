import { useTexts } from '../texts';

interface Props {
  value: number;
  most: number;
  /** While a purchase is under way, its quantity cannot change. */
  fixed: boolean;
  onChange: (value: number) => void;
}

/** How many to buy. Its buttons are aria-disabled, not disabled, so that they keep the keyboard's focus at either end. */
export function Quantity({ value, most, fixed, onChange }: Props) {
  const t = useTexts();
  const stepTo = (next: number, label: string, sign: string) => {
    const off = fixed || next < 1 || next > most;
    return (
      <button type="button" className="button quiet" aria-label={label} aria-disabled={off} onClick={() => off || onChange(next)}>
        {sign}
      </button>
    );
  };
  return (
    <div className="quantity" role="group" aria-label={t('quantity.label')}>
      <span aria-hidden>{t('quantity.label')}</span>
      {stepTo(value - 1, t('quantity.fewer'), '−')}
      <output>{value}</output>
      {stepTo(value + 1, t('quantity.more'), '+')}
    </div>
  );
}
