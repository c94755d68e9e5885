import { Button, Group } from '@mantine/core';
import { ReceiptText } from 'lucide-react';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { useSession } from '../../api/session';
import { useQuery } from '../../api/useQuery';
import { GoodwillRefundButton, UndoRedemptionButton, VoidPaymentButton } from '../../components/corrections/Corrections';
import { DataTable } from '../../components/DataTable';
import { Empty } from '../../components/Empty';
import { Pager } from '../../components/Pager';
import { QueryView } from '../../components/QueryView';
import { Section } from '../../components/Section';
import { StatusBadge, Tag } from '../../components/StatusBadge';
import { ExtendDialog, type ExtendTarget } from '../../components/terms/ExtendDialog';
import { usePaging } from '../../components/useUrlState';
import { useFormat } from '../../format/useFormat';
import { PageLink, TwoLines } from './cells';
import { BuyerOrdersDocument, type BuyerOrderFragment } from './operations.generated';

function State({ order: { status, lapsed, refundDue, source } }: { order: BuyerOrderFragment }) {
  const { t } = useTranslation();
  return (
    <Group gap={4}>
      {lapsed && status === 'CONFIRMED' ? <Tag>{t('terms.lapsed')}</Tag> : <StatusBadge status={status} />}
      {refundDue && <StatusBadge status="REFUND_DUE" />}
      {source === 'GRANT' && <Tag tone="blue">{t('buyers.granted')}</Tag>}
    </Group>
  );
}

function Actions({ order }: { order: BuyerOrderFragment }) {
  const { t } = useTranslation();
  const [extending, setExtending] = useState<ExtendTarget | null>(null);
  const { id, title, status, validUntil, voucher, payments } = order;
  const extend = () => setExtending({ orderId: id, title, validUntil, timeZone: voucher.campaign.timeZone });
  const correctable = status === 'REDEEMED' && !payments.some(({ goodwillRefund }) => goodwillRefund);
  const accepted = payments.find((payment) => payment.status === 'ACCEPTED');
  // Among several payments, the one to void is chosen on the order's page.
  const [voidable, another] = payments.filter(
    (payment) => payment.status === 'REFUND_DUE' || (payment === accepted && status === 'CONFIRMED'),
  );
  return (
    <Group gap={6} justify="flex-end">
      {status === 'CONFIRMED' && validUntil && (
        <Button variant="default" size="xs" onClick={extend}>
          {t('terms.extend')}
        </Button>
      )}
      {correctable && <UndoRedemptionButton order={order} size="xs" />}
      {correctable && accepted && <GoodwillRefundButton order={order} size="xs" />}
      {voidable && !another && <VoidPaymentButton orderId={id} payment={voidable} size="xs" />}
      <ExtendDialog target={extending} onClose={() => setExtending(null)} />
    </Group>
  );
}

/** A buyer's orders, newest first, with what can be done to each. */
export function Orders({ buyerId }: { buyerId: string }) {
  const { t } = useTranslation();
  const { may } = useSession();
  const format = useFormat();
  const query = useQuery({ query: BuyerOrdersDocument, variables: { buyerId, ...usePaging().variables } });
  const time = ({ voucher }: BuyerOrderFragment, instant: string) => format.time(instant, voucher.campaign.timeZone);
  return (
    <Section title={t('nav.orders')} flush>
      <QueryView query={query}>
        {({ orders }) => (
          <>
            {orders.nodes.length === 0 ? (
              <Empty icon={ReceiptText} title={t('buyers.noOrders')} />
            ) : (
              <DataTable
                label={t('nav.orders')}
                rows={orders.nodes}
                rowKey={({ id }) => id}
                columns={[
                  {
                    header: t('buyers.order'),
                    primary: true,
                    cell: (order) => (
                      <TwoLines below={time(order, order.createdAt)}>
                        <PageLink to={`/orders/${order.id}`}>
                          <span className="mono nowrap">{order.id}</span>
                        </PageLink>
                      </TwoLines>
                    ),
                  },
                  {
                    header: t('buyer.voucher'),
                    cell: ({ title, voucher }) => <TwoLines below={voucher.campaign.name}>{title}</TwoLines>,
                  },
                  { header: t('common.status'), cell: (order) => <State order={order} /> },
                  {
                    header: t('buyers.validUntil'),
                    cell: (order) => (order.validUntil ? time(order, order.validUntil) : t('buyers.noEnd')),
                  },
                  { header: t('buyers.price'), numeric: true, cell: ({ price }) => format.price(price) },
                  may('MANAGER', 'SHOP') && {
                    header: t('common.actions'),
                    actions: true,
                    cell: (order) => <Actions order={order} />,
                  },
                ]}
              />
            )}
            <Pager connection={orders} />
          </>
        )}
      </QueryView>
    </Section>
  );
}
