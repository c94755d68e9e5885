import { Button, Stack, Text } from '@mantine/core';
import { CreditCard } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { useQuery } from '../../api/useQuery';
import { CopyText } from '../../components/CopyText';
import { Empty } from '../../components/Empty';
import { Facts } from '../../components/Facts';
import { Page } from '../../components/Page';
import { QueryView } from '../../components/QueryView';
import { Section } from '../../components/Section';
import { Warnings } from '../../components/Warnings';
import { useFormat } from '../../format/useFormat';
import { PaymentSettingsDocument, type PaymentSettingsQuery } from './operations.generated';

function Settings({ status }: { status: NonNullable<PaymentSettingsQuery['paymentProvider']> }) {
  const { t } = useTranslation();
  const format = useFormat();
  const { provider, live, keyProblem, webhookUrl, hasWebhookSecret, webhookLastHeardAt } = status;
  if (provider === 'Demo') return <Empty icon={CreditCard} title={t('payments.demo')} hint={t('payments.demoHint')} />;
  return (
    <Stack>
      <Warnings
        items={[
          keyProblem !== null && t('payments.keyProblem', { reason: keyProblem }),
          !hasWebhookSecret && t('payments.noSecret'),
        ]}
      />
      <Facts
        items={[
          [t('payments.provider'), provider],
          [t('payments.key'), t(keyProblem === null ? 'payments.keyWorks' : 'payments.keyFails')],
          [t('payments.mode'), t(live ? 'payments.live' : 'payments.test')],
          [t('payments.webhookUrl'), webhookUrl && <CopyText value={webhookUrl} />],
          [t('payments.lastHeard'), webhookLastHeardAt ? format.time(webhookLastHeardAt) : t('payments.never')],
        ]}
      />
      <Text size="sm" c="dimmed">
        {t('payments.scope')}
      </Text>
    </Stack>
  );
}

/** Whether the payment provider is set up and working. */
export default function PaymentsPage() {
  const { t } = useTranslation();
  const query = useQuery({ query: PaymentSettingsDocument });
  const [{ fetching }, reload] = query;
  const actions = (
    <Button variant="default" loading={fetching} onClick={() => reload({ requestPolicy: 'network-only' })}>
      {t('payments.check')}
    </Button>
  );
  return (
    <Page title={t('nav.payments')} description={t('payments.lead')} actions={actions}>
      <Section>
        <QueryView query={query}>
          {({ paymentProvider }) =>
            paymentProvider ? (
              <Settings status={paymentProvider} />
            ) : (
              <Empty icon={CreditCard} title={t('payments.none')} hint={t('payments.noneHint')} />
            )
          }
        </QueryView>
      </Section>
    </Page>
  );
}
