import { Text } from '@mantine/core';
import { modals } from '@mantine/modals';
import { i18n } from '../i18n';

interface Question {
  title: string;
  message: string;
  /** The label of the button that goes ahead. */
  action: string;
  /** Marks what cannot be undone. */
  danger?: boolean;
  /** The label of the button that backs out, where "Cancel" would mislead. */
  dismiss?: string;
}

/** Asks before an action, and gives whether to go ahead. */
export function confirm({ title, message, action, danger, dismiss }: Question): Promise<boolean> {
  return new Promise((resolve) => {
    modals.openConfirmModal({
      title,
      children: <Text size="sm">{message}</Text>,
      labels: { confirm: action, cancel: dismiss ?? i18n.t('common.cancel') },
      confirmProps: { color: danger ? 'red' : undefined },
      onConfirm: () => resolve(true),
      onClose: () => resolve(false),
    });
  });
}
