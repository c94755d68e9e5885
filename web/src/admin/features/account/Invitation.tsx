import { Button, Stack, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useTranslation } from 'react-i18next';
import { useNavigate } from 'react-router';
import { useAction } from '../../api/useAction';
import { useQuery } from '../../api/useQuery';
import { QueryView } from '../../components/QueryView';
import { DeadLink, Entrance, useLinkToken } from './Entrance';
import { PasswordField } from './PasswordField';
import { AcceptInvitationDocument, InvitedEmailDocument } from './operations.generated';

/** Sets a password from an invitation or reset link. */
export function Invitation() {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const token = useLinkToken();
  const query = useQuery({ query: InvitedEmailDocument, variables: { token } });
  const [accept, busy] = useAction(AcceptInvitationDocument);
  const form = useForm({ initialValues: { password: '' } });
  const submit = form.onSubmit(async ({ password }) => {
    if (await accept({ token, password }, { form, refetch: false })) await navigate('/', { replace: true });
  });
  return (
    <Entrance title={t('account.invitation')}>
      <QueryView query={query}>
        {({ invitedEmail }) =>
          invitedEmail === null ? (
            <DeadLink hint={t('account.askAgain')} />
          ) : (
            <form onSubmit={submit}>
              <Stack>
                <TextInput label={t('account.email')} autoComplete="username" value={invitedEmail} readOnly variant="filled" />
                <PasswordField label={t('account.password')} autoFocus {...form.getInputProps('password')} />
                <Button type="submit" loading={busy}>
                  {t('account.accept')}
                </Button>
              </Stack>
            </form>
          )
        }
      </QueryView>
    </Entrance>
  );
}
