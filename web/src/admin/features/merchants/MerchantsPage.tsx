import { Button, Text, TextInput } from '@mantine/core';
import { isNotEmpty, useForm } from '@mantine/form';
import { Plus, Store, Upload } from 'lucide-react';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { searchMerchants } from '../../../shared/merchants';
import type { Merchant } from '../../../shared/schema.generated';
import { useAction } from '../../api/useAction';
import { useQuery } from '../../api/useQuery';
import { confirm } from '../../components/confirm';
import { DataTable } from '../../components/DataTable';
import { Empty } from '../../components/Empty';
import { ImportDialog } from '../../components/files/ImportDialog';
import { DialogForm, FormDialog } from '../../components/FormDialog';
import { Page } from '../../components/Page';
import { QueryView } from '../../components/QueryView';
import { RowActions } from '../../components/RowActions';
import { SearchField } from '../../components/SearchField';
import { Section } from '../../components/Section';
import { useUrlFilters } from '../../components/useUrlState';
import { Warnings } from '../../components/Warnings';
import { Groups } from './Groups';
import {
  CreateMerchantDocument,
  DeleteMerchantDocument,
  MerchantsDocument,
  UpdateMerchantDocument,
} from './operations.generated';

/** Takes names as equal that differ only in case, accents, spaces or punctuation. */
const loosely = new Intl.Collator('en', { sensitivity: 'base', ignorePunctuation: true });

function MerchantForm({ merchant, all, onClose }: { merchant?: Merchant; all: readonly Merchant[]; onClose: () => void }) {
  const { t } = useTranslation();
  const [create, creating] = useAction(CreateMerchantDocument);
  const [update, updating] = useAction(UpdateMerchantDocument);
  const form = useForm({
    initialValues: { name: merchant?.name ?? '', address: merchant?.address ?? '', phone: merchant?.phone ?? '' },
    validate: { name: isNotEmpty(t('common.required')) },
  });
  const typed = form.values.name.trim();
  // The very same name is left for the server to refuse.
  const similar = all.find(({ id, name }) => id !== merchant?.id && name !== typed && loosely.compare(name, typed) === 0);
  const [warnedOf, setWarnedOf] = useState<string>();
  const warning = similar !== undefined && warnedOf === typed && t('merchants.similar', { name: similar.name });
  const submit = form.onSubmit(async (values) => {
    if (similar && !warning) return setWarnedOf(typed);
    const saved = merchant
      ? await update({ id: merchant.id, ...values }, { form, success: t('merchants.saved') })
      : await create(values, { form, success: t('merchants.added') });
    if (saved) onClose();
  });
  return (
    <DialogForm
      action={warning ? t('merchants.saveAnyway') : merchant ? t('common.save') : t('common.add')}
      busy={creating || updating}
      onSubmit={submit}
      onCancel={onClose}
    >
      <TextInput label={t('common.name')} description={t('merchants.nameHint')} data-autofocus {...form.getInputProps('name')} />
      <TextInput label={t('merchants.address')} {...form.getInputProps('address')} />
      <TextInput label={t('merchants.phone')} type="tel" {...form.getInputProps('phone')} />
      <Warnings items={[warning]} />
    </DialogForm>
  );
}

/** The businesses at whose tills vouchers are redeemed. */
export default function MerchantsPage() {
  const { t } = useTranslation();
  const query = useQuery({ query: MerchantsDocument });
  const [deleteMerchant] = useAction(DeleteMerchantDocument);
  const [editing, setEditing] = useState<{ merchant?: Merchant } | null>(null);
  const [importing, setImporting] = useState(false);
  const [params, setFilters] = useUrlFilters();
  const search = params.get('search') ?? '';
  const { data } = query[0];
  const close = () => setEditing(null);

  async function remove({ id, name }: Merchant) {
    const title = t('merchants.deleteTitle', { name });
    if (await confirm({ title, message: t('merchants.deleteHint'), action: t('common.delete'), danger: true })) {
      await deleteMerchant({ id }, { success: t('merchants.deleted') });
    }
  }

  const add = (
    <>
      <Button variant="default" leftSection={<Upload size={14} />} onClick={() => setImporting(true)}>
        {t('merchants.import')}
      </Button>
      <Button leftSection={<Plus size={16} />} onClick={() => setEditing({})}>
        {t('merchants.add')}
      </Button>
    </>
  );
  return (
    <Page title={t('nav.merchants')} description={t('merchants.lead')} actions={add} width={1000}>
      {data && data.merchants.length + data.merchantGroups.length > 0 && (
        <>
          <Groups {...data} />
          <div>
            <SearchField label={t('merchants.search')} value={search} onSearch={(text) => setFilters({ search: text })} />
          </div>
        </>
      )}
      <Section flush>
        <QueryView query={query}>
          {({ merchants }) =>
            merchants.length === 0 ? (
              <Empty icon={Store} title={t('merchants.empty')} hint={t('merchants.emptyHint')} />
            ) : (
              <DataTable
                label={t('nav.merchants')}
                rows={searchMerchants(merchants, search)}
                rowKey={({ id }) => id}
                columns={[
                  {
                    header: t('common.name'),
                    primary: true,
                    cell: ({ name }) => (
                      <Text size="sm" fw={600}>
                        {name}
                      </Text>
                    ),
                  },
                  { header: t('merchants.address'), cell: ({ address }) => address },
                  { header: t('merchants.phone'), cell: ({ phone }) => phone },
                  { header: t('merchants.id'), cell: ({ id }) => <code className="mono">{id}</code> },
                  {
                    header: t('common.actions'),
                    actions: true,
                    cell: (merchant) => (
                      <RowActions
                        subject={merchant.name}
                        actions={[
                          { label: t('merchants.edit'), run: () => setEditing({ merchant }) },
                          { label: t('common.delete'), run: () => remove(merchant), danger: true },
                        ]}
                      />
                    ),
                  },
                ]}
              />
            )
          }
        </QueryView>
      </Section>
      <FormDialog title={editing?.merchant ? t('merchants.edit') : t('merchants.add')} onClose={close}>
        {editing && <MerchantForm merchant={editing.merchant} all={data?.merchants ?? []} onClose={close} />}
      </FormDialog>
      {importing && <ImportDialog kind="merchants" title={t('merchants.import')} onClose={() => setImporting(false)} />}
    </Page>
  );
}
