import { Button, Group, Paper, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { Link2Off } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { Link, useLocation } from 'react-router';
import { Brand } from '../../components/Brand';
import { Empty } from '../../components/Empty';
import { Preferences } from '../../components/Preferences';

/** The frame of the pages that come before a sign-in. */
export function Entrance({ title, lead, children }: { title: string; lead?: string; children: ReactNode }) {
  useDocumentTitle(`${title} · Doorbuster`);
  return (
    <Stack component="main" maw={432} mx="auto" px="md" pt="12vh" pb="xl">
      <Group justify="space-between">
        <Brand />
        <Preferences />
      </Group>
      <Paper withBorder p="xl" className="card">
        <Title order={1}>{title}</Title>
        <Text size="sm" c="dimmed" mt={4} mb="md">
          {lead}
        </Text>
        {children}
      </Paper>
    </Stack>
  );
}

/** Says that a setup or invitation link cannot be used. */
export function DeadLink({ hint }: { hint: string }) {
  const { t } = useTranslation();
  return (
    <Empty icon={Link2Off} title={t('account.deadLink')} hint={hint}>
      <Button component={Link} to="/" variant="default">
        {t('account.signIn')}
      </Button>
    </Empty>
  );
}

/** The token in a link's fragment, which browsers never send to a server. */
export function useLinkToken(): string {
  return new URLSearchParams(useLocation().hash.slice(1)).get('token') ?? '';
}
