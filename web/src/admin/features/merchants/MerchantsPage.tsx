import { Button, Text, TextInput } from '@mantine/core';
import { isNotEmpty, useForm } from '@mantine/form';
import { Plus, Store } from 'lucide-react';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { Merchant } from '../../../shared/schema.generated';
import { useAction } from '../../api/useAction';
import { useQuery } from '../../api/useQuery';
import { confirm } from '../../components/confirm';
import { DataTable } from '../../components/DataTable';
import { Empty } from '../../components/Empty';
import { DialogForm, FormDialog } from '../../components/FormDialog';
import { Page } from '../../components/Page';
import { QueryView } from '../../components/QueryView';
import { RowActions } from '../../components/RowActions';
import { Section } from '../../components/Section';
import { Warnings } from '../../components/Warnings';
import {
  CreateMerchantDocument,
  DeleteMerchantDocument,
  MerchantsDocument,
  RenameMerchantDocument,
} from './operations.generated';

/** Takes names as equal that differ only in case, accents, spaces or punctuation. */
const loosely = new Intl.Collator('en', { sensitivity: 'base', ignorePunctuation: true });

function MerchantForm({ merchant, all, onClose }: { merchant?: Merchant; all: readonly Merchant[]; onClose: () => void }) {
  const { t } = useTranslation();
  const [create, creating] = useAction(CreateMerchantDocument);
  const [rename, renaming] = useAction(RenameMerchantDocument);
  const form = useForm({ initialValues: { name: merchant?.name ?? '' }, validate: { name: isNotEmpty(t('common.required')) } });
  const typed = form.values.name.trim();
  // The very same name is left for the server to refuse.
  const similar = all.find(({ id, name }) => id !== merchant?.id && name !== typed && loosely.compare(name, typed) === 0);
  const [warnedOf, setWarnedOf] = useState<string>();
  const warning = similar !== undefined && warnedOf === typed && t('merchants.similar', { name: similar.name });
  const submit = form.onSubmit(async ({ name }) => {
    if (similar && !warning) return setWarnedOf(typed);
    const saved = merchant
      ? await rename({ id: merchant.id, name }, { form, success: t('merchants.renamed') })
      : await create({ name }, { form, success: t('merchants.added') });
    if (saved) onClose();
  });
  return (
    <DialogForm
      action={warning ? t('merchants.saveAnyway') : merchant ? t('common.save') : t('common.add')}
      busy={creating || renaming}
      onSubmit={submit}
      onCancel={onClose}
    >
      <TextInput label={t('common.name')} description={t('merchants.nameHint')} data-autofocus {...form.getInputProps('name')} />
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
  const close = () => setEditing(null);

  async function remove({ id, name }: Merchant) {
    const title = t('merchants.deleteTitle', { name });
    if (await confirm({ title, message: t('merchants.deleteHint'), action: t('common.delete'), danger: true })) {
      await deleteMerchant({ id }, { success: t('merchants.deleted') });
    }
  }

  const add = (
    <Button leftSection={<Plus size={16} />} onClick={() => setEditing({})}>
      {t('merchants.add')}
    </Button>
  );
  return (
    <Page title={t('nav.merchants')} description={t('merchants.lead')} actions={add} width={880}>
      <Section flush>
        <QueryView query={query}>
          {({ merchants }) =>
            merchants.length === 0 ? (
              <Empty icon={Store} title={t('merchants.empty')} hint={t('merchants.emptyHint')} />
            ) : (
              <DataTable
                label={t('nav.merchants')}
                rows={merchants}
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
                  { header: t('merchants.id'), cell: ({ id }) => <code className="mono">{id}</code> },
                  {
                    header: t('common.actions'),
                    actions: true,
                    cell: (merchant) => (
                      <RowActions
                        subject={merchant.name}
                        actions={[
                          { label: t('merchants.rename'), run: () => setEditing({ merchant }) },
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
      <FormDialog title={editing?.merchant ? t('merchants.rename') : t('merchants.add')} onClose={close}>
        {editing && <MerchantForm merchant={editing.merchant} all={query[0].data?.merchants ?? []} onClose={close} />}
      </FormDialog>
    </Page>
  );
}
