import { Button, Group, Modal, Stack } from '@mantine/core';
import type { FormEventHandler, ReactNode } from 'react';
import { useTranslation } from 'react-i18next';

/** A dialog that is open while it has content, so each opening starts with a fresh form. */
export function FormDialog({ title, onClose, children }: { title: string; onClose: () => void; children: ReactNode }) {
  return (
    <Modal opened={Boolean(children)} title={title} onClose={onClose} transitionProps={{ exitDuration: 0 }}>
      {children}
    </Modal>
  );
}

interface FormProps {
  /** The label of the button that submits. */
  action: string;
  busy: boolean;
  onSubmit: FormEventHandler<HTMLFormElement>;
  onCancel: () => void;
  children: ReactNode;
}

/** The fields of a `FormDialog`, with its two buttons. */
export function DialogForm({ action, busy, onSubmit, onCancel, children }: FormProps) {
  const { t } = useTranslation();
  return (
    <form onSubmit={onSubmit} noValidate>
      <Stack>
        {children}
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={onCancel}>
            {t('common.cancel')}
          </Button>
          <Button type="submit" loading={busy}>
            {action}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
