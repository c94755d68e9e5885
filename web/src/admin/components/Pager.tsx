import { Button, Group, Text } from '@mantine/core';
import { useEffect, useEffectEvent } from 'react';
import { useTranslation } from 'react-i18next';
import { usePaging } from './useUrlState';

interface Props {
  connection: {
    nodes?: readonly unknown[];
    pageInfo: { hasNextPage: boolean; endCursor: string | null };
    totalCount?: number | null;
  };
}

/** The foot of a list whose query takes `usePaging().variables`. It steps back from a page that has lost its last row. */
export function Pager({ connection: { nodes, pageInfo, totalCount } }: Props) {
  const { t } = useTranslation();
  const paging = usePaging();
  const onFirstPage = paging.variables.after === null;
  const stepBackIfEmpty = useEffectEvent(() => {
    if (nodes?.length === 0 && !onFirstPage) paging.abandon();
  });
  useEffect(() => stepBackIfEmpty(), [nodes]);
  const onlyPage = onFirstPage && !pageInfo.hasNextPage;
  if (onlyPage && !totalCount) return null;
  return (
    <Group justify="space-between" px="md" py="xs" className="card-foot">
      <Text size="sm" c="dimmed">
        {totalCount === null && t('paging.many')}
        {typeof totalCount === 'number' && t('paging.total', { count: totalCount })}
      </Text>
      {!onlyPage && (
        <Group component="nav" aria-label={t('paging.label')} gap="xs">
          <Button variant="default" size="xs" disabled={onFirstPage} onClick={paging.previous}>
            {onFirstPage || paging.knowsPrevious ? t('paging.previous') : t('paging.first')}
          </Button>
          <Button variant="default" size="xs" disabled={!pageInfo.hasNextPage} onClick={() => paging.next(pageInfo.endCursor)}>
            {t('paging.next')}
          </Button>
        </Group>
      )}
    </Group>
  );
}
