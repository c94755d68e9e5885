import { Button, Group, Modal, Paper, Stack, Text } from '@mantine/core';
import { useTranslation } from 'react-i18next';
import { useUnsavedWork } from '../api/unsavedWork';
import { CopyText } from './CopyText';

/** A key, secret or link that the server gives out once. */
export interface Secret {
  title: string;
  hint: string;
  value: string;
}

/** Shows a secret. A stray click beside the dialog does not close it, since there is no second look. */
export function SecretDialog({ secret, onClose }: { secret: Secret | null; onClose: () => void }) {
  const { t } = useTranslation();
  useUnsavedWork(secret !== null);
  return (
    <Modal
      opened={secret !== null}
      title={secret?.title}
      onClose={onClose}
      closeOnClickOutside={false}
      size="lg"
      transitionProps={{ exitDuration: 0 }}
    >
      {secret && (
        <Stack>
          <Text size="sm">{secret.hint}</Text>
          <Paper withBorder p="sm" bg="var(--page)">
            <CopyText value={secret.value} />
          </Paper>
          <Group justify="flex-end">
            <Button onClick={onClose}>{t('common.done')}</Button>
          </Group>
        </Stack>
      )}
    </Modal>
  );
}
