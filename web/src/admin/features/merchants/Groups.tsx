import { Button, MultiSelect, Text, TextInput } from '@mantine/core';
import { isNotEmpty, useForm } from '@mantine/form';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { useAction } from '../../api/useAction';
import { confirm } from '../../components/confirm';
import { DataTable } from '../../components/DataTable';
import { DialogForm, FormDialog } from '../../components/FormDialog';
import { RowActions } from '../../components/RowActions';
import { Section } from '../../components/Section';
import { useFormat } from '../../format/useFormat';
import {
  CreateMerchantGroupDocument,
  DeleteMerchantGroupDocument,
  UpdateMerchantGroupDocument,
  type MerchantsQuery,
} from './operations.generated';

type Group = MerchantsQuery['merchantGroups'][number];

interface FormProps {
  group?: Group;
  merchants: MerchantsQuery['merchants'];
  onClose: () => void;
}

function GroupForm({ group, merchants, onClose }: FormProps) {
  const { t } = useTranslation();
  const [create, creating] = useAction(CreateMerchantGroupDocument);
  const [update, updating] = useAction(UpdateMerchantGroupDocument);
  const before = group?.merchants.map(({ id }) => id) ?? [];
  const form = useForm({
    initialValues: { name: group?.name ?? '', merchantIds: before },
    validate: { name: isNotEmpty(t('common.required')) },
  });
  const submit = form.onSubmit(async ({ name, merchantIds }) => {
    const options = { form, success: t('merchants.groupSaved') };
    const add = merchantIds.filter((id) => !before.includes(id));
    const remove = before.filter((id) => !merchantIds.includes(id));
    if (await (group ? update({ id: group.id, name, add, remove }, options) : create({ name, merchantIds }, options))) onClose();
  });
  return (
    <DialogForm action={t('common.save')} busy={creating || updating} onSubmit={submit} onCancel={onClose}>
      <TextInput label={t('common.name')} description={t('merchants.nameHint')} data-autofocus {...form.getInputProps('name')} />
      <MultiSelect
        label={t('nav.merchants')}
        description={t('merchants.membersHint')}
        searchable
        hidePickedOptions
        limit={50}
        styles={{ input: { maxHeight: 240, overflowY: 'auto' } }}
        data={merchants.map(({ id, name }) => ({ value: id, label: name }))}
        {...form.getInputProps('merchantIds')}
      />
      <Button variant="subtle" size="xs" onClick={() => form.setValues({ merchantIds: merchants.map(({ id }) => id) })}>
        {t('merchants.chooseAll')}
      </Button>
    </DialogForm>
  );
}

/** The groups that a voucher can be for. */
export function Groups({ merchants, merchantGroups }: MerchantsQuery) {
  const { t } = useTranslation();
  const format = useFormat();
  const [deleteGroup] = useAction(DeleteMerchantGroupDocument);
  const [editing, setEditing] = useState<{ group?: Group } | null>(null);
  const close = () => setEditing(null);

  async function remove({ id, name }: Group) {
    const title = t('merchants.deleteTitle', { name });
    if (await confirm({ title, message: t('merchants.deleteGroupHint'), action: t('common.delete'), danger: true })) {
      await deleteGroup({ id }, { success: t('merchants.groupDeleted') });
    }
  }

  const add = (
    <Button variant="default" size="xs" onClick={() => setEditing({})}>
      {t('merchants.addGroup')}
    </Button>
  );
  const actions = (group: Group) => [
    { label: t('merchants.edit'), run: () => setEditing({ group }) },
    { label: t('common.delete'), run: () => remove(group), danger: true },
  ];
  return (
    <Section title={t('merchants.groups')} description={t('merchants.groupsHint')} actions={add} flush>
      {merchantGroups.length > 0 && (
        <DataTable
          label={t('merchants.groups')}
          rows={merchantGroups}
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
            { header: t('nav.merchants'), numeric: true, cell: (group) => format.number(group.merchants.length) },
            {
              header: t('common.actions'),
              actions: true,
              cell: (group) => <RowActions subject={group.name} actions={actions(group)} />,
            },
          ]}
        />
      )}
      <FormDialog title={editing?.group?.name ?? t('merchants.addGroup')} onClose={close}>
        {editing && <GroupForm group={editing.group} merchants={merchants} onClose={close} />}
      </FormDialog>
    </Section>
  );
}
