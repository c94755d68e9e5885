import { Anchor, Group, Text } from '@mantine/core';
import { useTranslation } from 'react-i18next';
import { Link } from 'react-router';
import { StatusBadge, Tag } from '../../components/StatusBadge';
import type { OrderRowFragment } from './operations.generated';

/** An order's ID, leading to its page. */
export function OrderLink({ id }: { id: string }) {
  return (
    <Anchor component={Link} to={`/orders/${id}`} className="mono nowrap">
      {id}
    </Anchor>
  );
}

/** What was bought, and in which campaign. */
export function Bought({ order }: { order: OrderRowFragment }) {
  return (
    <>
      {order.title}
      <Text size="xs" c="dimmed">
        {order.voucher.campaign.name}
      </Text>
    </>
  );
}

/** An order's state, and what about its payments needs a look. */
export function OrderState({ order }: { order: OrderRowFragment }) {
  const { t } = useTranslation();
  return (
    <Group gap={4}>
      {!(order.lapsed && order.status === 'CONFIRMED') && <StatusBadge status={order.status} />}
      {order.lapsed && <Tag>{t('terms.lapsed')}</Tag>}
      {order.refundDue && <StatusBadge status="REFUND_DUE" />}
      {order.sharedPaymentReference && <Tag tone="yellow">{t('orders.sharedReference')}</Tag>}
    </Group>
  );
}
