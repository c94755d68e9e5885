import { ActionIcon, Button, Group } from '@mantine/core';
import { ChevronDown, ChevronUp, Plus } from 'lucide-react';
import { memo, useCallback, useState, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { Merchant } from '../../../shared/schema.generated';
import { confirm } from '../../components/confirm';
import { Section } from '../../components/Section';
import { newVoucher, type EditorForm } from './values';
import { VoucherFields } from './VoucherFields';

/** With more vouchers than this, each starts folded. */
const MOST_UNFOLDED = 3;

interface CardProps {
  voucherKey: string;
  index: number;
  title: string;
  /** How many orders it has. Undefined until it is saved. */
  orders: number | undefined;
  onToggle: (key: string) => void;
  removeListItem: EditorForm['removeListItem'];
  /** Its fields, unless it is folded. */
  children: ReactNode;
}

// A folded card is not drawn again at each key, which keeps a form of hundreds quick.
const VoucherCard = memo(function VoucherCard({
  voucherKey,
  index,
  title,
  orders,
  onToggle,
  removeListItem,
  children,
}: CardProps) {
  const { t } = useTranslation();
  const name = title.trim() || t('editor.voucher', { number: index + 1 });
  const open = Boolean(children);
  async function remove() {
    const question = { title: t('editor.removeTitle', { name }), message: t('editor.removeHint'), action: t('common.remove') };
    if (orders === undefined || (await confirm({ ...question, danger: true }))) removeListItem('vouchers', index);
  }
  const actions = (
    <Group gap={6}>
      {!orders && (
        <Button variant="default" size="xs" aria-label={`${t('common.remove')}: ${name}`} onClick={remove}>
          {t('common.remove')}
        </Button>
      )}
      <ActionIcon
        variant="default"
        size={30}
        aria-label={t('editor.fold', { name })}
        aria-expanded={open}
        onClick={() => onToggle(voucherKey)}
      >
        {open ? <ChevronUp size={16} /> : <ChevronDown size={16} />}
      </ActionIcon>
    </Group>
  );
  return (
    <Section title={name} description={open && Boolean(orders) && t('editor.hasOrders')} actions={actions} flush={!open}>
      {children}
    </Section>
  );
});

interface Props {
  form: EditorForm;
  merchants: readonly Merchant[];
  /** For a new voucher, if there is no other to follow. */
  currency: string;
}

/** A card for each of the form's vouchers, and the button that adds one. A card with an error unfolds. */
export function VoucherList({ form, merchants, currency }: Props) {
  const { t } = useTranslation();
  const { vouchers } = form.values;
  const [folded, setFolded] = useState(() => (vouchers.length > MOST_UNFOLDED ? vouchers.map(({ key }) => key) : []));
  const faulty = new Set(Object.keys(form.errors).map((path) => vouchers[Number(path.split('.')[1])]?.key));
  if (folded.some((key) => faulty.has(key))) setFolded(folded.filter((key) => !faulty.has(key)));
  const toggle = useCallback((key: string) => {
    setFolded((keys) => (keys.includes(key) ? keys.filter((other) => other !== key) : [...keys, key]));
  }, []);

  return (
    <>
      {vouchers.map((voucher, index) => (
        <VoucherCard
          key={voucher.key}
          voucherKey={voucher.key}
          index={index}
          title={voucher.title}
          orders={voucher.saved?.counts.orders}
          onToggle={toggle}
          removeListItem={form.removeListItem}
        >
          {!folded.includes(voucher.key) && <VoucherFields form={form} voucher={voucher} index={index} merchants={merchants} />}
        </VoucherCard>
      ))}
      <Group>
        <Button
          variant="default"
          data-repeatable
          leftSection={<Plus size={16} />}
          onClick={() => form.insertListItem('vouchers', newVoucher(vouchers.at(-1)?.currency ?? currency))}
        >
          {t('editor.addVoucher')}
        </Button>
      </Group>
    </>
  );
}
