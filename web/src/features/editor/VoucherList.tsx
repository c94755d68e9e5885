import { ActionIcon, Button, Group } from '@mantine/core';
import { ChevronDown, ChevronUp, Plus } from 'lucide-react';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { Merchant } from '../../api/schema.generated';
import { confirm } from '../../components/confirm';
import { Section } from '../../components/Section';
import { newVoucher, type EditorForm } from './values';
import { VoucherFields } from './VoucherFields';

/** With more vouchers than this, each starts folded, so that a form of hundreds stays quick. */
const MOST_UNFOLDED = 3;

interface Props {
  form: EditorForm;
  merchants: readonly Merchant[];
  /** For a new voucher, if there is no other to follow. */
  currency: string;
}

/** A card for each of the form's vouchers, and the button that adds one. */
export function VoucherList({ form, merchants, currency }: Props) {
  const { t } = useTranslation();
  const { vouchers } = form.values;
  const [folded, setFolded] = useState(() => (vouchers.length > MOST_UNFOLDED ? vouchers.map(({ key }) => key) : []));
  const faulty = new Set(Object.keys(form.errors).map((path) => vouchers[Number(path.split('.')[1])]?.key));
  if (folded.some((key) => faulty.has(key))) setFolded(folded.filter((key) => !faulty.has(key)));

  async function remove(index: number, name: string) {
    const question = { title: t('editor.removeTitle', { name }), message: t('editor.removeHint'), action: t('common.remove') };
    if (!vouchers[index]?.saved || (await confirm({ ...question, danger: true }))) form.removeListItem('vouchers', index);
  }

  return (
    <>
      {vouchers.map((voucher, index) => {
        const { key, title, saved } = voucher;
        const name = title.trim() || t('editor.voucher', { number: index + 1 });
        const open = !folded.includes(key);
        const actions = (
          <Group gap={6}>
            {!saved?.counts.orders && (
              <Button
                variant="default"
                size="xs"
                aria-label={`${t('common.remove')}: ${name}`}
                onClick={() => remove(index, name)}
              >
                {t('common.remove')}
              </Button>
            )}
            <ActionIcon
              variant="default"
              size={30}
              aria-label={t('editor.fold', { name })}
              aria-expanded={open}
              onClick={() => setFolded(open ? [...folded, key] : folded.filter((other) => other !== key))}
            >
              {open ? <ChevronUp size={16} /> : <ChevronDown size={16} />}
            </ActionIcon>
          </Group>
        );
        return (
          <Section
            key={key}
            title={name}
            description={open && Boolean(saved?.counts.orders) && t('editor.hasOrders')}
            actions={actions}
            flush={!open}
          >
            {open && <VoucherFields form={form} voucher={voucher} index={index} merchants={merchants} />}
          </Section>
        );
      })}
      <Group>
        <Button
          variant="default"
          leftSection={<Plus size={16} />}
          onClick={() => form.insertListItem('vouchers', newVoucher(vouchers.at(-1)?.currency ?? currency))}
        >
          {t('editor.addVoucher')}
        </Button>
      </Group>
    </>
  );
}
