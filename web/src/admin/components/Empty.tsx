import { Stack, Text, ThemeIcon } from '@mantine/core';
import { Inbox, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface Props {
  title: string;
  hint?: string;
  icon?: LucideIcon;
  /** The way on, such as a button. */
  children?: ReactNode;
}

/** Says that there is nothing to show, and what to do about it. */
export function Empty({ title, hint, icon: Icon = Inbox, children }: Props) {
  return (
    <Stack align="center" ta="center" gap={6} px="md" py={40}>
      <ThemeIcon variant="light" color="gray" size={44} radius="xl" mb={6}>
        <Icon size={20} />
      </ThemeIcon>
      <Text fw={600}>{title}</Text>
      {hint && (
        <Text size="sm" c="dimmed" maw={420} mb={8}>
          {hint}
        </Text>
      )}
      {children}
    </Stack>
  );
}
