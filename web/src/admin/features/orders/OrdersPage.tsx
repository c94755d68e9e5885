import { Text } from '@mantine/core';
import { CalendarX, ReceiptText, SearchX } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { useQuery } from '../../api/useQuery';
import { DataTable } from '../../components/DataTable';
import { Empty } from '../../components/Empty';
import { ExportMenu } from '../../components/files/ExportMenu';
import { Page } from '../../components/Page';
import { Pager } from '../../components/Pager';
import { QueryView } from '../../components/QueryView';
import { Section } from '../../components/Section';
import { usePaging, useUrlFilters } from '../../components/useUrlState';
import { zoneIn } from '../../format/days';
import { useFormat } from '../../format/useFormat';
import { Bought, OrderLink, OrderState } from './cells';
import { DAYS, isReversed, readFilter } from './filter';
import { Filters } from './Filters';
import { FindOrder } from './FindOrder';
import { OrdersDocument, type OrderRowFragment } from './operations.generated';

function OrderTable({ orders, timeZone }: { orders: readonly OrderRowFragment[]; timeZone?: string }) {
  const { t } = useTranslation();
  const format = useFormat();
  const order = ({ id, createdAt, voucher }: OrderRowFragment) => (
    <>
      <OrderLink id={id} />
      <Text size="xs" c="dimmed" className="nowrap">
        {format.time(createdAt, timeZone ?? voucher.campaign.timeZone)}
      </Text>
    </>
  );
  const redemption = ({ redeemedAt, redeemedMerchant, voucher }: OrderRowFragment) =>
    redeemedAt && (
      <>
        {redeemedMerchant?.name}
        <Text size="xs" c="dimmed">
          {format.time(redeemedAt, timeZone ?? voucher.campaign.timeZone)}
        </Text>
      </>
    );
  return (
    <DataTable
      label={t('nav.orders')}
      rows={orders}
      rowKey={({ id }) => id}
      columns={[
        { header: t('orders.order'), primary: true, cell: order },
        { header: t('orders.by.buyerId'), cell: ({ buyerId }) => buyerId },
        { header: t('orders.by.voucherId'), cell: (row) => <Bought order={row} /> },
        { header: t('common.status'), cell: (row) => <OrderState order={row} /> },
        orders.some(({ redeemedAt }) => redeemedAt) && { header: t('orders.redemption'), cell: redemption },
        { header: t('orders.price'), numeric: true, cell: ({ price }) => format.price(price) },
      ]}
    />
  );
}

/** Every order, newest first. The export takes the same filters. */
export default function OrdersPage() {
  const { t } = useTranslation();
  const [params] = useUrlFilters();
  const filter = readFilter(params);
  // Once days or a zone are chosen, the list and its export are in that zone, and not in each campaign's.
  const timeZone = params.has('zone') || DAYS.some((name) => filter[name]) ? zoneIn(params) : undefined;
  const reversed = DAYS.some((name) => isReversed(filter, name));
  const query = useQuery({ query: OrdersDocument, variables: { filter, ...usePaging().variables }, pause: reversed });
  const empty = Object.values(filter).some(Boolean) ? (
    <Empty icon={SearchX} title={t('common.noMatch')} hint={t('orders.noMatchHint')} />
  ) : (
    <Empty icon={ReceiptText} title={t('orders.empty')} hint={t('orders.emptyHint')} />
  );
  return (
    <Page title={t('nav.orders')} actions={!reversed && <ExportMenu report="orders" filter={{ ...filter, timeZone }} />}>
      <FindOrder />
      <Filters />
      <Section flush>
        {reversed ? (
          <Empty icon={CalendarX} title={t('orders.reversed')} hint={t('orders.reversedDays')} />
        ) : (
          <QueryView query={query}>
            {({ orders }) => (
              <>
                {orders.nodes.length === 0 ? empty : <OrderTable orders={orders.nodes} timeZone={timeZone} />}
                <Pager connection={orders} />
              </>
            )}
          </QueryView>
        )}
      </Section>
    </Page>
  );
}
