import { Anchor, Group, Text } from '@mantine/core';
import { Link } from 'react-router';
import { StatusBadge } from '../../components/StatusBadge';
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

/** An order's state, and whether money is owed on it. */
export function OrderState({ order }: { order: OrderRowFragment }) {
  return (
    <Group gap={4}>
      <StatusBadge status={order.status} />
      {order.refundDue && <StatusBadge status="REFUND_DUE" />}
    </Group>
  );
}
