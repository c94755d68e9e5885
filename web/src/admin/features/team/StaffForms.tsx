import { TextInput } from '@mantine/core';
import { isNotEmpty, useForm } from '@mantine/form';
import { useTranslation } from 'react-i18next';
import { useAction } from '../../api/useAction';
import { DialogForm } from '../../components/FormDialog';
import { AccessFields, asArguments, type Access } from './Access';
import {
  InviteStaffDocument,
  SetStaffRoleDocument,
  UpdateStaffDocument,
  type AccountFragment,
  type InvitationFragment,
} from './operations.generated';

interface PersonForm {
  getInputProps(field: 'name' | 'email'): { onChange: (change: unknown) => void };
}

function NameAndEmail({ form, emailHint }: { form: PersonForm; emailHint?: string }) {
  const { t } = useTranslation();
  return (
    <>
      <TextInput label={t('team.name')} autoComplete="off" data-autofocus {...form.getInputProps('name')} />
      <TextInput
        label={t('team.email')}
        description={emailHint}
        inputMode="email"
        autoComplete="off"
        autoCapitalize="none"
        {...form.getInputProps('email')}
      />
    </>
  );
}

/** Makes an account, and hands on its invitation. */
export function InviteForm({ onInvited, onClose }: { onInvited: (invitation: InvitationFragment) => void; onClose: () => void }) {
  const { t } = useTranslation();
  const [invite, busy] = useAction(InviteStaffDocument);
  const required = isNotEmpty(t('common.required'));
  const form = useForm<Access & { name: string; email: string }>({
    initialValues: { name: '', email: '', role: 'VIEWER', merchantId: '' },
    validate: { name: required, email: required },
  });
  const submit = form.onSubmit(async (values) => {
    const invitation = await invite(asArguments(values), { form });
    if (!invitation) return;
    onClose();
    onInvited(invitation);
  });
  return (
    <DialogForm action={t('team.makeLink')} busy={busy} onSubmit={submit} onCancel={onClose}>
      <NameAndEmail form={form} />
      <AccessFields form={form} />
    </DialogForm>
  );
}

/** Corrects an account's name or address. */
export function DetailsForm({ account: { id, name, email }, onClose }: { account: AccountFragment; onClose: () => void }) {
  const { t } = useTranslation();
  const [update, busy] = useAction(UpdateStaffDocument);
  const required = isNotEmpty(t('common.required'));
  const form = useForm({ initialValues: { name, email }, validate: { name: required, email: required } });
  const submit = form.onSubmit(async (values) => {
    if (await update({ id, ...values }, { form, success: t('team.saved') })) onClose();
  });
  return (
    <DialogForm action={t('common.save')} busy={busy} onSubmit={submit} onCancel={onClose}>
      <NameAndEmail form={form} emailHint={t('team.emailChangeHint')} />
    </DialogForm>
  );
}

/** Changes what an account may do. */
export function RoleForm({ account, onClose }: { account: AccountFragment; onClose: () => void }) {
  const { t } = useTranslation();
  const [setRole, busy] = useAction(SetStaffRoleDocument);
  const form = useForm<Access>({ initialValues: { role: account.role, merchantId: account.merchant?.id ?? '' } });
  const submit = form.onSubmit(async (values) => {
    if (await setRole({ id: account.id, ...asArguments(values) }, { form, success: t('team.roleChanged') })) onClose();
  });
  return (
    <DialogForm action={t('common.save')} busy={busy} onSubmit={submit} onCancel={onClose}>
      <AccessFields form={form} />
    </DialogForm>
  );
}
