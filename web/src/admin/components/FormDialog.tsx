import { Button, Group, Modal, Stack } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import type { FormEventHandler, ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { useUnsavedWork } from '../api/unsavedWork';
import { SessionWarning } from './SessionWarning';

/** A dialog that is open while it has content, so each opening starts with a fresh form. Back closes it. */
export function FormDialog({ title, onClose, children }: { title: string; onClose: () => void; children: ReactNode }) {
  const opened = Boolean(children);
  useUnsavedWork(opened);
  useWindowEvent('popstate', () => opened && onClose());
  return (
    <Modal opened={opened} title={title} onClose={onClose} transitionProps={{ exitDuration: 0 }}>
      <SessionWarning />
      {children}
    </Modal>
  );
}

interface FormProps {
  /** The label of the button that submits. */
  action: string;
  /** The label of the button that backs out, where "Cancel" would mislead. */
  dismiss?: string;
  /** Marks what cannot be undone. */
  danger?: boolean;
  busy: boolean;
  onSubmit: FormEventHandler<HTMLFormElement>;
  onCancel: () => void;
  children: ReactNode;
}

/** The fields of a `FormDialog`, with its two buttons. */
export function DialogForm({ action, dismiss, danger, busy, onSubmit, onCancel, children }: FormProps) {
  const { t } = useTranslation();
  return (
    <form onSubmit={onSubmit} noValidate>
      <Stack>
        {children}
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={onCancel}>
            {dismiss ?? t('common.cancel')}
          </Button>
          <Button type="submit" color={danger ? 'red' : undefined} loading={busy}>
            {action}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
