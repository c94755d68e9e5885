import { Group } from '@mantine/core';
import { Tag } from '../../components/StatusBadge';

/** The event types that a receiver gets. */
export function EventTags({ events }: { events: string[] }) {
  return (
    <Group gap={4}>
      {events.map((event) => (
        <Tag key={event}>{event}</Tag>
      ))}
    </Group>
  );
}
