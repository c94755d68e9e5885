import { Button, Group, Stack } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useTranslation } from 'react-i18next';
import { useSession } from '../../api/session';
import { useAction } from '../../api/useAction';
import { Page } from '../../components/Page';
import { Section } from '../../components/Section';
import { PasswordField } from './PasswordField';
import { ChangePasswordDocument } from './operations.generated';

/** Changes the signed-in account's password. */
export default function PasswordPage() {
  const { t } = useTranslation();
  const { me } = useSession();
  const [change, busy] = useAction(ChangePasswordDocument);
  const form = useForm({ initialValues: { currentPassword: '', newPassword: '' } });
  const submit = form.onSubmit(async (values) => {
    if (await change(values, { form, success: t('account.changed') })) form.reset();
  });
  return (
    <Page title={t('nav.password')} description={t('account.changeLead')} width={480}>
      <Section>
        <form onSubmit={submit}>
          {/* Tells a password manager which entry to update. */}
          <input hidden readOnly autoComplete="username" value={me.email ?? ''} />
          <Stack>
            <PasswordField
              label={t('account.currentPassword')}
              description={null}
              autoComplete="current-password"
              {...form.getInputProps('currentPassword')}
            />
            <PasswordField label={t('account.newPassword')} {...form.getInputProps('newPassword')} />
            <Group justify="flex-end">
              <Button type="submit" loading={busy}>
                {t('nav.password')}
              </Button>
            </Group>
          </Stack>
        </form>
      </Section>
    </Page>
  );
}
