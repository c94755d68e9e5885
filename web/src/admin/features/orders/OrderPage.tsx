import { Anchor, Grid, Group, Stack, Text, Timeline } from '@mantine/core';
import { useTranslation } from 'react-i18next';
import { Link, useParams } from 'react-router';
import { useSession } from '../../api/session';
import { usePolling } from '../../api/usePolling';
import { useQuery } from '../../api/useQuery';
import { BuyerCard } from '../../components/buyer/BuyerCard';
import { BuyerLink } from '../../components/buyer/BuyerLink';
import { CopyText } from '../../components/CopyText';
import { VoidPaymentButton } from '../../components/corrections/Corrections';
import { DataTable } from '../../components/DataTable';
import { Facts } from '../../components/Facts';
import { NotFound } from '../../components/NotFound';
import { Page } from '../../components/Page';
import { QueryView } from '../../components/QueryView';
import { Section } from '../../components/Section';
import { StatusBadge } from '../../components/StatusBadge';
import { useFormat } from '../../format/useFormat';
import { OrderState } from './cells';
import { OrderDocument, type OrderDetailsFragment, type PaymentRowFragment } from './operations.generated';
import { OrderActions } from './OrderActions';
import { ProviderNotes } from './ProviderNotes';
import { RefundButton } from './RefundButton';
import { useTermsFacts } from './useTermsFacts';

const REFRESH_MS = 3000;

interface Props {
  order: OrderDetailsFragment;
}

function Details({ order }: Props) {
  const { t } = useTranslation();
  const format = useFormat();
  const terms = useTermsFacts(order);
  const { campaign, merchant, merchantGroup } = order.voucher;
  const time = (instant: string | null) => instant && format.time(instant, campaign.timeZone);
  const link = (to: string, text: string) => (
    <Anchor component={Link} to={to}>
      {text}
    </Anchor>
  );
  return (
    <Section title={t('orders.details')}>
      <Facts
        items={[
          [t('orders.by.id'), <CopyText value={order.id} />],
          [t('orders.by.buyerId'), <BuyerLink id={order.buyerId} />],
          [t('orders.by.voucherId'), order.title],
          [t('orders.by.campaignId'), link(`/campaigns/${campaign.id}`, campaign.name)],
          [t('orders.by.merchantId'), order.redeemedAt ? order.redeemedMerchant?.name : merchant?.name],
          [t('orders.merchantGroup'), merchantGroup?.name],
          [t('orders.bill'), order.bill && format.money(order.bill)],
          [t('orders.source'), t(`orders.source.${order.source}`)],
          [t('orders.grantedBy'), order.grantedBy],
          [t('orders.price'), format.price(order.price)],
          [t('orders.faceValue'), order.faceValue && format.money(order.faceValue)],
          [t('orders.payBy'), order.status === 'PENDING' && time(order.expiresAt)],
          [t('orders.by.code'), order.code && <CopyText value={order.code} />],
          [t('orders.validFrom'), time(order.validFrom)],
          [t('orders.validUntil'), time(order.validUntil)],
          ...terms,
        ]}
      />
    </Section>
  );
}

function Payments({ order }: Props) {
  const { t } = useTranslation();
  const { may } = useSession();
  const format = useFormat();
  const mayVoid = ({ status, provider }: PaymentRowFragment) =>
    !provider && (status === 'REFUND_DUE' || (status === 'ACCEPTED' && order.status === 'CONFIRMED'));
  return (
    <Section title={t('orders.payments')} description={order.sharedPaymentReference && t('orders.sharedReferenceHint')} flush>
      <DataTable
        label={t('orders.payments')}
        rows={order.payments}
        rowKey={({ id }) => id}
        columns={[
          {
            header: t('orders.by.paymentReference'),
            primary: true,
            cell: ({ reference }) => (
              <Anchor component={Link} to={`/orders?${new URLSearchParams({ paymentReference: reference })}`} className="mono">
                {reference}
              </Anchor>
            ),
          },
          { header: t('orders.reported'), cell: ({ reportedAt }) => format.time(reportedAt, order.voucher.campaign.timeZone) },
          {
            header: t('common.status'),
            cell: (payment) => (
              <>
                <StatusBadge status={payment.status} />
                <ProviderNotes payment={payment} />
              </>
            ),
          },
          { header: t('orders.amount'), numeric: true, cell: ({ amount }) => format.money(amount) },
          may('MANAGER', 'SHOP') &&
            (order.refundDue || order.payments.some(mayVoid)) && {
              header: t('common.actions'),
              actions: true,
              cell: (payment) => (
                <Group gap="xs" justify="flex-end">
                  {mayVoid(payment) && <VoidPaymentButton orderId={order.id} payment={payment} size="xs" />}
                  {payment.status === 'REFUND_DUE' && <RefundButton orderId={order.id} payment={payment} />}
                </Group>
              ),
            },
        ]}
      />
    </Section>
  );
}

/** An order's history, with who granted it and the moment at which it lapsed. */
function stepsOf({ history: stored, source, grantedBy, lapsed, validUntil }: OrderDetailsFragment) {
  const history = stored.map((step) =>
    source === 'GRANT' && step.kind === 'CREATED' ? { ...step, kind: 'GRANTED', by: grantedBy } : step,
  );
  if (!lapsed || !validUntil) return history;
  const earlier = history.filter(({ at }) => Date.parse(at) < Date.parse(validUntil));
  const lapse = { kind: 'LAPSED', at: validUntil, by: null, payment: null, reason: null };
  return [...earlier, lapse, ...history.filter((step) => !earlier.includes(step))];
}

function History({ order }: Props) {
  const { t } = useTranslation();
  const format = useFormat();
  const { voucher } = order;
  const history = stepsOf(order);
  return (
    <Section title={t('orders.history')}>
      <Timeline role="list" active={history.length} bulletSize={12} lineWidth={2}>
        {history.map(({ kind, at, by, payment, reason }, index) => (
          <Timeline.Item key={index} role="listitem" title={t(`orders.event.${kind}`)}>
            {payment && (
              <Text size="sm">{`${format.money((kind === 'GOODWILL_REFUNDED' && payment.goodwillRefund) || payment.amount)} · ${payment.reference}`}</Text>
            )}
            {reason && <Text size="sm">{reason}</Text>}
            <Text size="xs" c="dimmed">
              {[format.time(at, voucher.campaign.timeZone), by].filter(Boolean).join(' · ')}
            </Text>
          </Timeline.Item>
        ))}
      </Timeline>
    </Section>
  );
}

/** One order: its terms, payments and history, and what can be done to it. */
export default function OrderPage() {
  const { t } = useTranslation();
  const { may } = useSession();
  const { id = '' } = useParams();
  const query = useQuery({ query: OrderDocument, variables: { id } });
  usePolling(query, REFRESH_MS);
  return (
    <QueryView query={query}>
      {({ order }) =>
        order ? (
          <Page
            title={t('orders.title', { id: order.id })}
            badge={<OrderState order={order} />}
            back={{ to: '/orders', label: t('nav.orders') }}
            actions={may('MANAGER', 'SHOP') && <OrderActions order={order} />}
          >
            <Stack>
              <Grid align="flex-start">
                <Grid.Col span={{ base: 12, sm: 7 }}>
                  <Details order={order} />
                </Grid.Col>
                <Grid.Col span={{ base: 12, sm: 5 }}>
                  <History order={order} />
                </Grid.Col>
              </Grid>
              {order.payments.length > 0 && <Payments order={order} />}
              {may('MANAGER', 'SHOP') && (
                <BuyerCard buyerId={order.buyerId} campaignId={order.voucher.campaign.id} voucherId={order.voucher.id} />
              )}
            </Stack>
          </Page>
        ) : (
          <NotFound />
        )
      }
    </QueryView>
  );
}
