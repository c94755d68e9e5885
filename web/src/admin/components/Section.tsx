import { Box, Group, Paper, Text, Title } from '@mantine/core';
import { useId, type ReactNode } from 'react';

interface Props {
  title?: string;
  description?: ReactNode;
  actions?: ReactNode;
  /** Lets a table reach the card's edges. */
  flush?: boolean;
  children: ReactNode;
}

/** A card, with or without a heading. */
export function Section({ title, description, actions, flush, children }: Props) {
  const id = useId();
  return (
    <Paper component="section" withBorder className="card" aria-labelledby={title ? id : undefined}>
      {title && (
        <Group justify="space-between" gap="xs" px="md" pt="md" pb={flush ? 'sm' : 0}>
          <Box flex="1 1 160px" miw={0}>
            <Title order={2} id={id}>
              {title}
            </Title>
            {description && (
              <Text component="div" size="sm" c="dimmed">
                {description}
              </Text>
            )}
          </Box>
          {actions}
        </Group>
      )}
      <Box p={flush ? 0 : 'md'}>{children}</Box>
    </Paper>
  );
}
