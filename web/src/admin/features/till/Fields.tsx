import { Select, Text, TextInput } from '@mantine/core';
import { useTranslation } from 'react-i18next';
import type { Money } from '../../../shared/schema.generated';
import { describeError } from '../../api/useAction';
import { useQuery } from '../../api/useQuery';
import { remainder, typedAmount } from '../../format/money';
import { useFormat } from '../../format/useFormat';
import { TillMerchantsDocument, type TillOrderFragment } from './operations.generated';

interface FieldProps<Value> {
  order: TillOrderFragment;
  value: Value;
  onChange: (value: Value) => void;
}

/** Asks someone who is tied to no merchant where a group's voucher is being used. */
export function MerchantField({ order, value, onChange }: FieldProps<string | null>) {
  const { t } = useTranslation();
  const [{ data, error }] = useQuery({ query: TillMerchantsDocument, variables: { id: order.voucher.id } });
  const merchants = data?.voucher?.merchantGroup?.merchants ?? [];
  return (
    <Select
      label={t('till.chooseMerchant')}
      size="md"
      searchable
      allowDeselect={false}
      limit={50}
      data={merchants.map(({ id, name }) => ({ value: id, label: name }))}
      error={error && describeError(error)}
      value={value}
      onChange={onChange}
    />
  );
}

/** The currency of an order's bill. Without one, the till does not ask for a bill. */
export const billCurrency = ({ minimumSpend, faceValue }: TillOrderFragment) => (minimumSpend ?? faceValue)?.currency;

/** The bill as the API takes it, or null if none was typed. */
export function readBill(order: TillOrderFragment, text: string): Money | null {
  const currency = billCurrency(order);
  return currency && text.trim() ? { amount: typedAmount(text), currency } : null;
}

/** What the customer still owes once the voucher is taken off the bill. */
export function LeftToPay({ order: { faceValue }, bill }: { order: TillOrderFragment; bill: Money | null }) {
  const { t } = useTranslation();
  const format = useFormat();
  if (!bill || bill.currency !== faceValue?.currency) return null;
  return <p className="till-left">{t('till.leftToPay', { amount: format.money(remainder(bill, faceValue)) })}</p>;
}

/** Asks for the bill. Enter does nothing here, since a scanner may end a stray code with it. */
export function BillField({ order, value, onChange }: FieldProps<string>) {
  const { t } = useTranslation();
  const format = useFormat();
  const { minimumSpend } = order;
  const typed = readBill(order, value);
  const bill = typed && /^\d+(\.\d{1,4})?$/.test(typed.amount) ? typed : null;
  const short = bill && minimumSpend && remainder(minimumSpend, bill);
  return (
    <>
      <TextInput
        label={t('till.bill', { currency: billCurrency(order) })}
        description={minimumSpend ? t('till.billAtLeast', { amount: format.money(minimumSpend) }) : t('till.billOptional')}
        size="lg"
        inputMode="decimal"
        autoComplete="off"
        autoFocus={minimumSpend !== null}
        value={value}
        onChange={({ currentTarget }) => onChange(currentTarget.value)}
      />
      {short && Number(short.amount) > 0 ? (
        <Text c="var(--tone-red)" fw={600}>
          {t('till.billShort', { amount: format.money(short) })}
        </Text>
      ) : (
        <LeftToPay order={order} bill={bill} />
      )}
    </>
  );
}
