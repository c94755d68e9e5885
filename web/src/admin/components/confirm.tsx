import { Stack, Text } from '@mantine/core';
import { modals } from '@mantine/modals';
import { i18n } from '../i18n';
import { Warnings } from './Warnings';

interface Question {
  /** Names what the action is done to. */
  title: string;
  message: string;
  /** What may surprise this time. A false entry is left out. */
  warnings?: readonly (string | false)[];
  /** The label of the button that goes ahead. */
  action: string;
  /** Marks what cannot be undone. */
  danger?: boolean;
  /** The label of the button that backs out, where "Cancel" would mislead. */
  dismiss?: string;
}

/** Asks before an action, and gives whether to go ahead. Leaving the page, by Back too, answers no. */
export function confirm({ title, message, warnings = [], action, danger, dismiss }: Question): Promise<boolean> {
  return new Promise((resolve) => {
    modals.openConfirmModal({
      title,
      children: (
        <Stack gap="xs">
          <Text size="sm">{message}</Text>
          <Warnings items={warnings} />
        </Stack>
      ),
      labels: { confirm: action, cancel: dismiss ?? i18n.t('common.cancel') },
      confirmProps: { color: danger ? 'red' : undefined },
      onConfirm: () => resolve(true),
      onClose: () => resolve(false),
    });
  });
}
