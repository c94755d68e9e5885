import { Button, Group } from '@mantine/core';

interface RowAction {
  label: string;
  run: () => unknown;
  danger?: boolean;
}

/** A row's few actions as small buttons. A false entry is left out. Screen readers hear `subject` with each. */
export function RowActions({ subject, actions }: { subject: string; actions: readonly (RowAction | false)[] }) {
  return (
    <Group gap={6} justify="flex-end" wrap="nowrap">
      {actions
        .filter((action) => action !== false)
        .map(({ label, run, danger }, index) => (
          <Button
            key={index}
            variant="default"
            size="xs"
            px={10}
            flex="none"
            c={danger ? 'var(--tone-red)' : undefined}
            aria-label={`${label}: ${subject}`}
            onClick={() => void run()}
          >
            {label}
          </Button>
        ))}
    </Group>
  );
}
