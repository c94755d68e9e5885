import { Alert, Anchor, Text } from '@mantine/core';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { useAction } from '../../api/useAction';
import { useQuery } from '../../api/useQuery';
import { RequestPasswordResetDocument, SendsMailDocument } from './operations.generated';

/** Mails a password link to the address in the sign-in form, or without mail says whom to ask. */
export function ForgotPassword({ email, onNoEmail }: { email: string; onNoEmail: () => void }) {
  const { t } = useTranslation();
  const sendsMail = useQuery({ query: SendsMailDocument })[0].data?.sendsMail;
  const [requestReset] = useAction(RequestPasswordResetDocument);
  const [mailedTo, setMailedTo] = useState<string>();

  async function ask() {
    if (email.trim() === '') onNoEmail();
    else if (await requestReset({ email }, { refetch: false })) setMailedTo(email);
  }

  if (mailedTo === email) return <Alert color="teal">{t('mail.resetSent', { email })}</Alert>;
  return sendsMail ? (
    <Anchor component="button" type="button" size="sm" onClick={() => void ask()}>
      {t('mail.forgot')}
    </Anchor>
  ) : (
    <Text size="xs" c="dimmed">
      {t('account.forgot')}
    </Text>
  );
}
