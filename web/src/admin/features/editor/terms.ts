import type { Hours } from '../../../shared/schema.generated';
import type { EditedVoucherFragment } from './operations.generated';

/** A voucher's terms of use in the form. */
export interface TermsValues {
  validDays: string;
  hours: Hours[];
  minimumSpend: string;
  /** Only where the API gave the minimum spend another currency than the voucher's other sums. */
  minimumCurrency?: string;
  returnWhenLapsed: boolean;
  buyerMayReturn: boolean;
}

/** The form for a stored voucher's terms, or for none. */
export function termsValues(saved?: EditedVoucherFragment): TermsValues {
  const currency = saved?.minimumSpend?.currency;
  return {
    validDays: String(saved?.validDays ?? ''),
    hours: saved?.hours.map(({ days, from, until }) => ({ days, from, until })) ?? [],
    minimumSpend: saved?.minimumSpend?.amount ?? '',
    minimumCurrency: currency === (saved?.faceValue ?? saved?.price)?.currency ? undefined : currency,
    returnWhenLapsed: saved?.returnWhenLapsed ?? false,
    buyerMayReturn: saved?.buyerMayReturn ?? false,
  };
}

/** The terms as the API takes them. `currency` is the face value's. The form offers no returns for `imported` codes. */
export function termsInput(values: TermsValues, currency: string, imported: boolean) {
  const minimum = values.minimumSpend.trim();
  return {
    validDays: values.validDays.trim() ? Number(values.validDays) : null,
    hours: values.hours,
    minimumSpend: minimum ? { amount: minimum, currency: values.minimumCurrency ?? currency } : null,
    returnWhenLapsed: values.returnWhenLapsed && !imported,
    buyerMayReturn: values.buyerMayReturn && !imported,
  };
}

/** The key of the message that says why hours cannot be sent, or null. */
export function hoursProblem(hours: readonly Hours[]): string | null {
  return hours.every(({ days, from, until }) => days.length > 0 && from && until) ? null : 'terms.hoursIncomplete';
}
