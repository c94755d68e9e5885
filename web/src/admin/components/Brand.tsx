import { Group, Text } from '@mantine/core';

/** The product's mark and name. */
export function Brand() {
  return (
    <Group gap={8} wrap="nowrap" flex="none">
      <img src="/favicon.svg" alt="" width={26} height={26} />
      <Text fw={650} size="md">
        Doorbuster
      </Text>
    </Group>
  );
}
