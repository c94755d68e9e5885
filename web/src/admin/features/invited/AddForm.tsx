import { Textarea } from '@mantine/core';
import { isNotEmpty, useForm } from '@mantine/form';
import { useTranslation } from 'react-i18next';
import { notifySuccess, useAction, type Refusal } from '../../api/useAction';
import { DialogForm } from '../../components/FormDialog';
import { AddInvitedBuyersDocument } from './operations.generated';

/** Invites buyers whose IDs are typed or pasted, one to a line. */
export function AddForm({ id, onClose }: { id: string; onClose: () => void }) {
  const { t } = useTranslation();
  const [add, busy] = useAction(AddInvitedBuyersDocument);
  const form = useForm({ initialValues: { text: '' }, validate: { text: isNotEmpty(t('common.required')) } });
  const submit = form.onSubmit(async ({ text }) => {
    const lines = text
      .split('\n')
      .map((buyerId, index) => ({ buyerId, line: index + 1 }))
      .filter(({ buyerId }) => buyerId.trim());
    const describe = ({ field, message }: Refusal) => {
      const line = lines[Number(field?.[1])]?.line;
      return line ? `${t('files.line', { line })} ${message}` : message;
    };
    const added = await add(
      { id, buyerIds: lines.map(({ buyerId }) => buyerId) },
      { onRefused: (refusals) => form.setFieldError('text', refusals.map(describe).join(' ')) },
    );
    if (!added) return;
    notifySuccess(t('files.imported.buyers', { count: added.changed }));
    onClose();
  });
  return (
    <DialogForm action={t('common.add')} busy={busy} onSubmit={submit} onCancel={onClose}>
      <Textarea
        label={t('invited.ids')}
        description={t('invited.idsHint')}
        rows={6}
        data-autofocus
        {...form.getInputProps('text')}
      />
    </DialogForm>
  );
}
