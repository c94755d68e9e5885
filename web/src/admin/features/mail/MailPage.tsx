import { Alert, Button, Code, Group, Stack, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { Send } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { useAction } from '../../api/useAction';
import { useQuery } from '../../api/useQuery';
import { Page } from '../../components/Page';
import { QueryView } from '../../components/QueryView';
import { Section } from '../../components/Section';
import { MailList } from './MailList';
import { MailSenderDocument, SendTestMailDocument } from './operations.generated';
import { Preview } from './Preview';

const EXAMPLE_FLAGS = `--smtp-url smtp://USER:PASSWORD@smtp.example.com:587
--mail-from shop@example.com
--public-url https://sale.example.com`;

function TestForm({ ownAddress }: { ownAddress: string }) {
  const { t } = useTranslation();
  const [sendTest, busy] = useAction(SendTestMailDocument);
  const form = useForm({ initialValues: { to: ownAddress } });
  return (
    <form noValidate onSubmit={form.onSubmit((values) => sendTest(values, { form, success: t('mail.testQueued') }))}>
      <Group align="flex-start" gap="xs">
        <TextInput
          flex="1 1 220px"
          aria-label={t('mail.testTo')}
          placeholder={t('mail.testTo')}
          inputMode="email"
          autoCapitalize="none"
          {...form.getInputProps('to')}
        />
        <Button type="submit" leftSection={<Send size={16} />} loading={busy}>
          {t('mail.sendTest')}
        </Button>
      </Group>
    </form>
  );
}

/** How mail leaves, what became of each mail, and what each kind looks like. */
export default function MailPage() {
  const { t } = useTranslation();
  const query = useQuery({ query: MailSenderDocument });
  return (
    <Page title={t('mail.title')} description={t('mail.lead')}>
      <QueryView query={query}>
        {({ mailSender, me }) =>
          mailSender ? (
            <Section
              title={t('mail.sending')}
              description={t(mailSender.server ? 'mail.viaServer' : 'mail.viaInbox', mailSender)}
            >
              <TestForm ownAddress={me?.email ?? ''} />
            </Section>
          ) : (
            <Alert color="yellow" title={t('mail.off')}>
              <Stack gap="xs">
                <Text size="sm">{t('mail.offHint')}</Text>
                <Code block style={{ whiteSpace: 'pre-wrap' }}>
                  {EXAMPLE_FLAGS}
                </Code>
              </Stack>
            </Alert>
          )
        }
      </QueryView>
      <MailList />
      <Preview />
    </Page>
  );
}
