import { Anchor, Group, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { ChevronLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';

interface Props {
  title: string;
  description?: ReactNode;
  /** Stands beside the title. */
  badge?: ReactNode;
  actions?: ReactNode;
  back?: { to: string; label: string };
  /** The widest that the page gets, in pixels. */
  width?: number;
  children: ReactNode;
}

/** A page's header and column of content. It also names the browser tab. */
export function Page({ title, description, badge, actions, back, width = 1200, children }: Props) {
  useDocumentTitle(`${title} · Doorbuster`);
  return (
    <Stack maw={width} mx="auto">
      <div>
        {back && (
          <Anchor component={Link} to={back.to} size="sm" c="dimmed" className="back-link">
            <ChevronLeft size={14} />
            {back.label}
          </Anchor>
        )}
        <Group justify="space-between" align="flex-start" gap="sm">
          <Stack gap={2} flex={description ? '1 1 260px' : '1 1 auto'} miw={0}>
            <Group gap="xs" mih={36}>
              <Title order={1}>{title}</Title>
              {badge}
            </Group>
            {description && (
              <Text component="div" size="sm" c="dimmed">
                {description}
              </Text>
            )}
          </Stack>
          {actions && <Group gap="xs">{actions}</Group>}
        </Group>
      </div>
      {children}
    </Stack>
  );
}
