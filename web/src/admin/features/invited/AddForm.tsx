import { Text, Textarea } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useTranslation } from 'react-i18next';
import { notifySuccess, useAction, type Refusal } from '../../api/useAction';
import { DialogForm } from '../../components/FormDialog';
import { AddInvitedBuyersDocument } from './operations.generated';

/** The IDs in a list as people type it, or paste it from a mail's address line or a spreadsheet's row. */
function splitIds(text: string) {
  return text
    .split('\n')
    .flatMap((row, index) => row.split(/[,;\t，；、]/).map((buyerId) => ({ buyerId, line: index + 1 })))
    .filter(({ buyerId }) => buyerId.trim());
}

/** Invites buyers whose IDs are typed or pasted. */
export function AddForm({ id, onClose }: { id: string; onClose: () => void }) {
  const { t } = useTranslation();
  const [add, busy] = useAction(AddInvitedBuyersDocument);
  const form = useForm({
    initialValues: { text: '' },
    validate: { text: (text) => (splitIds(text).length > 0 ? null : t('common.required')) },
  });
  const typed = splitIds(form.values.text);
  const submit = form.onSubmit(async () => {
    const describe = ({ field, message }: Refusal) => {
      const line = typed[Number(field?.[1])]?.line;
      return line ? `${t('files.line', { line })} ${message}` : message;
    };
    const added = await add(
      { id, buyerIds: typed.map(({ buyerId }) => buyerId) },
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
      <Text size="sm" c="dimmed" role="status">
        {t('invited.typed', { count: typed.length })}
      </Text>
    </DialogForm>
  );
}
