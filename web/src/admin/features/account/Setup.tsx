import { Button, Stack, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useTranslation } from 'react-i18next';
import { useNavigate } from 'react-router';
import { SessionDocument } from '../../api/session.generated';
import { useAction } from '../../api/useAction';
import { useQuery } from '../../api/useQuery';
import { QueryView } from '../../components/QueryView';
import { DeadLink, Entrance, useLinkToken } from './Entrance';
import { PasswordField } from './PasswordField';
import { CreateOwnerDocument } from './operations.generated';

function OwnerForm({ token }: { token: string }) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const [createOwner, busy] = useAction(CreateOwnerDocument);
  const form = useForm({ initialValues: { name: '', email: '', password: '' } });
  const submit = form.onSubmit(async (values) => {
    if (await createOwner({ token, ...values }, { form, refetch: false })) await navigate('/', { replace: true });
  });
  return (
    <form onSubmit={submit}>
      <Stack>
        <TextInput
          label={t('account.name')}
          autoComplete="name"
          autoFocus
          required
          withAsterisk={false}
          {...form.getInputProps('name')}
        />
        <TextInput
          label={t('account.email')}
          inputMode="email"
          autoComplete="username"
          autoCapitalize="none"
          required
          withAsterisk={false}
          {...form.getInputProps('email')}
        />
        <PasswordField label={t('account.password')} {...form.getInputProps('password')} />
        <Button type="submit" loading={busy}>
          {t('account.createOwner')}
        </Button>
      </Stack>
    </form>
  );
}

/** Makes the first owner, from the link that the server prints. */
export function Setup() {
  const { t } = useTranslation();
  const token = useLinkToken();
  const query = useQuery({ query: SessionDocument });
  return (
    <Entrance title={t('account.setup')} lead={t('account.setupLead')}>
      <QueryView query={query}>
        {({ needsOwner }) => {
          if (!needsOwner) return <DeadLink hint={t('account.ownerExists')} />;
          return token ? <OwnerForm token={token} /> : <DeadLink hint={t('account.noOwnerHint')} />;
        }}
      </QueryView>
    </Entrance>
  );
}
