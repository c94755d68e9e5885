import { Checkbox, Stack, TextInput } from '@mantine/core';
import { isNotEmpty, useForm } from '@mantine/form';
import { useTranslation } from 'react-i18next';
import { useAction } from '../../api/useAction';
import { useQuery } from '../../api/useQuery';
import { DialogForm } from '../../components/FormDialog';
import { QueryView } from '../../components/QueryView';
import { showSecret } from '../../components/SecretDialog';
import {
  CreateReceiverDocument,
  EventTypesDocument,
  UpdateReceiverDocument,
  type ReceiverFragment,
} from './operations.generated';

interface Props {
  /** Left out for a new one. */
  receiver?: ReceiverFragment;
  onClose: () => void;
}

/** A receiver's address and the events that it gets. */
export function ReceiverForm({ receiver, onClose }: Props) {
  const { t } = useTranslation();
  const types = useQuery({ query: EventTypesDocument });
  const [create, creating] = useAction(CreateReceiverDocument);
  const [update, updating] = useAction(UpdateReceiverDocument);
  const form = useForm({
    initialValues: { url: receiver?.displayUrl ?? '', events: receiver?.events ?? [] },
    validate: { url: isNotEmpty(t('common.required')), events: isNotEmpty(t('webhooks.chooseEvents')) },
  });
  const chosen = form.values.events.length;

  const submit = form.onSubmit(async (values) => {
    const saved = receiver
      ? await update({ id: receiver.id, ...values }, { form, success: t('webhooks.saved') })
      : await create(values, { form });
    if (!saved) return;
    onClose();
    if (saved.secret) showSecret({ title: t('webhooks.secret'), hint: t('webhooks.secretHint'), value: saved.secret });
  });

  return (
    <DialogForm
      action={receiver ? t('common.save') : t('common.add')}
      busy={creating || updating}
      onSubmit={submit}
      onCancel={onClose}
    >
      <TextInput
        label={t('webhooks.url')}
        description={receiver?.displayUrl.includes('xxxxx@') && t('webhooks.passwordKept')}
        placeholder="https://shop.example/webhooks"
        inputMode="url"
        autoCapitalize="none"
        data-autofocus
        {...form.getInputProps('url')}
      />
      <QueryView query={types}>
        {({ webhookEvents }) => (
          <>
            <Checkbox
              label={t('webhooks.allEvents')}
              checked={chosen === webhookEvents.length}
              indeterminate={chosen > 0 && chosen < webhookEvents.length}
              onChange={() => form.setFieldValue('events', chosen === webhookEvents.length ? [] : webhookEvents)}
            />
            <Checkbox.Group label={t('webhooks.events')} {...form.getInputProps('events')}>
              <Stack gap={8} my={6}>
                {webhookEvents.map((event) => (
                  <Checkbox
                    key={event}
                    value={event}
                    label={<span className="mono">{event}</span>}
                    description={t(`webhooks.event.${event}`, { defaultValue: '' })}
                    styles={{ description: { marginTop: 0 } }}
                  />
                ))}
              </Stack>
            </Checkbox.Group>
          </>
        )}
      </QueryView>
    </DialogForm>
  );
}
