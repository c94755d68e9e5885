import { Button, Group, Modal, Text } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import { useTranslation } from 'react-i18next';
import { useBlocker } from 'react-router';

/** The state of a navigation that follows a save, and so needs no warning. */
export const SAVED = 'saved';

/** Asks before unsaved work is left, by a link, the back button or closing the tab. */
export function LeaveGuard({ unsaved }: { unsaved: boolean }) {
  const { t } = useTranslation();
  const blocker = useBlocker(
    ({ currentLocation, nextLocation, historyAction }) =>
      unsaved && nextLocation.pathname !== currentLocation.pathname && (nextLocation.state !== SAVED || historyAction === 'POP'),
  );
  useWindowEvent('beforeunload', (event) => {
    if (unsaved) event.preventDefault();
  });
  const stay = () => blocker.reset?.();
  return (
    <Modal opened={blocker.state === 'blocked'} title={t('editor.leaveTitle')} onClose={stay}>
      <Text size="sm">{t('editor.leaveHint')}</Text>
      <Group justify="flex-end" gap="xs" mt="md">
        <Button variant="default" data-autofocus onClick={stay}>
          {t('editor.stay')}
        </Button>
        <Button color="red" onClick={() => blocker.proceed?.()}>
          {t('editor.leave')}
        </Button>
      </Group>
    </Modal>
  );
}
