import { Button, Text, TextInput } from '@mantine/core';
import { isNotEmpty, useForm } from '@mantine/form';
import { KeyRound, Plus } from 'lucide-react';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { useAction } from '../../api/useAction';
import { useQuery } from '../../api/useQuery';
import { confirm } from '../../components/confirm';
import { DataTable } from '../../components/DataTable';
import { Empty } from '../../components/Empty';
import { DialogForm, FormDialog } from '../../components/FormDialog';
import { Page } from '../../components/Page';
import { QueryView } from '../../components/QueryView';
import { RowActions } from '../../components/RowActions';
import { showSecret } from '../../components/SecretDialog';
import { Section } from '../../components/Section';
import { Tag } from '../../components/StatusBadge';
import { useFormat } from '../../format/useFormat';
import { AccessCell, AccessFields, asArguments, type Access } from './Access';
import { ApiKeysDocument, CreateApiKeyDocument, RevokeApiKeyDocument, type KeyFragment } from './operations.generated';

function KeyForm({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation();
  const [create, busy] = useAction(CreateApiKeyDocument);
  const form = useForm<Access & { name: string }>({
    initialValues: { name: '', role: 'SHOP', merchantId: '' },
    validate: { name: isNotEmpty(t('common.required')) },
  });
  const submit = form.onSubmit(async (values) => {
    const created = await create(asArguments(values), { form });
    if (!created?.secret) return;
    onClose();
    showSecret({ title: t('team.keyTitle'), hint: t('team.keyHint'), value: created.secret });
  });
  return (
    <DialogForm action={t('team.createKey')} busy={busy} onSubmit={submit} onCancel={onClose}>
      <TextInput label={t('common.name')} description={t('team.keyNameHint')} data-autofocus {...form.getInputProps('name')} />
      <AccessFields form={form} />
    </DialogForm>
  );
}

function KeyTable({ keys }: { keys: KeyFragment[] }) {
  const { t } = useTranslation();
  const format = useFormat();
  const [revokeKey] = useAction(RevokeApiKeyDocument);

  async function revoke({ id, name }: KeyFragment) {
    const title = t('team.revokeTitle', { name });
    if (await confirm({ title, message: t('team.revokeHint'), action: t('team.revoke'), danger: true })) {
      await revokeKey({ id }, { success: t('team.wasRevoked') });
    }
  }

  if (keys.length === 0) return <Empty icon={KeyRound} title={t('team.noKeys')} hint={t('team.noKeysHint')} />;
  return (
    <DataTable
      label={t('nav.keys')}
      rows={keys}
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
        { header: t('team.key'), cell: ({ prefix }) => <code className="mono nowrap">{prefix}…</code> },
        { header: t('team.role'), cell: ({ role, merchant }) => <AccessCell role={role} merchant={merchant} /> },
        { header: t('team.created'), cell: ({ createdAt }) => <span className="nowrap">{format.time(createdAt)}</span> },
        {
          header: t('common.status'),
          cell: ({ revokedAt }) => (revokedAt ? <Tag>{t('team.revoked')}</Tag> : <Tag tone="green">{t('team.active')}</Tag>),
        },
        {
          header: t('common.actions'),
          actions: true,
          cell: (key) =>
            !key.revokedAt && (
              <RowActions subject={key.name} actions={[{ label: t('team.revoke'), run: () => revoke(key), danger: true }]} />
            ),
        },
      ]}
    />
  );
}

/** The credentials of programs that call the API. */
export default function ApiKeysPage() {
  const { t } = useTranslation();
  const query = useQuery({ query: ApiKeysDocument });
  const [creating, setCreating] = useState(false);
  const create = (
    <Button leftSection={<Plus size={16} />} onClick={() => setCreating(true)}>
      {t('team.newKey')}
    </Button>
  );
  return (
    <Page title={t('nav.keys')} description={t('team.keysLead')} actions={create}>
      <Section flush>
        <QueryView query={query}>{({ apiKeys }) => <KeyTable keys={apiKeys} />}</QueryView>
      </Section>
      <FormDialog title={t('team.newKey')} onClose={() => setCreating(false)}>
        {creating && <KeyForm onClose={() => setCreating(false)} />}
      </FormDialog>
    </Page>
  );
}
