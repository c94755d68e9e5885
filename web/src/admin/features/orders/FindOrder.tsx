import { Button, Group, NativeSelect, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { Search } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { useNavigate } from 'react-router';
import { useClient } from 'urql';
import { useSession } from '../../api/session';
import { describeError } from '../../api/useAction';
import { useUrlFilters } from '../../components/useUrlState';
import { NO_FILTERS } from './filter';
import { FindOrderByCodeDocument, FindOrderByIdDocument } from './operations.generated';

/** Opens the order with an ID or code, or lists all of a buyer's or a payment's. A code never goes into the URL. */
export function FindOrder() {
  const { t } = useTranslation();
  const { may } = useSession();
  const client = useClient();
  const navigate = useNavigate();
  const [, setFilters] = useUrlFilters();
  const form = useForm({ initialValues: { by: 'id', text: '' }, onValuesChange: (): void => form.clearErrors() });
  const ways = ['id', 'buyerId', ...(may('MANAGER', 'SHOP') ? ['code'] : []), 'paymentReference'];

  const submit = form.onSubmit(async (values) => {
    const { by } = values;
    const text = values.text.trim();
    if (!text) return;
    if (by !== 'id' && by !== 'code') {
      setFilters({ ...NO_FILTERS, [by]: text });
      return form.setFieldValue('text', '');
    }
    const { data, error } = await client.query(by === 'id' ? FindOrderByIdDocument : FindOrderByCodeDocument, { text });
    if (data?.found) await navigate(`/orders/${data.found.id}`);
    else form.setFieldError('text', error ? describeError(error) : t(`orders.missing.${by}`));
  });

  return (
    <form role="search" onSubmit={submit}>
      <Group gap="xs" align="flex-start">
        <NativeSelect
          aria-label={t('orders.findBy')}
          data={ways.map((value) => ({ value, label: t(`orders.by.${value}`) }))}
          {...form.getInputProps('by')}
        />
        <TextInput
          flex="1 1 120px"
          aria-label={t('orders.findText')}
          placeholder={t('orders.findText')}
          autoComplete="off"
          leftSection={<Search size={14} />}
          {...form.getInputProps('text')}
        />
        <Button type="submit" variant="default" visibleFrom="xs" loading={form.submitting}>
          {t('orders.find')}
        </Button>
      </Group>
    </form>
  );
}
