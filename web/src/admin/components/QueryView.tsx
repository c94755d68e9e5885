import { Alert, Button, Group, Skeleton, Stack } from '@mantine/core';
import { TriangleAlert } from 'lucide-react';
import { useContext, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { CombinedError } from 'urql';
import { SessionContext } from '../api/session';
import { describeError } from '../api/useAction';
import { Empty } from './Empty';

/** Grey bars that stand in for content on its way. */
export function Loading() {
  const { t } = useTranslation();
  return (
    <Stack p="md" role="status" aria-busy aria-label={t('common.loading')}>
      {['40%', '100%', '100%', '70%'].map((width, index) => (
        <Skeleton key={index} h={20} w={width} />
      ))}
    </Stack>
  );
}

interface Props<Data> {
  /** What `useQuery` returned. */
  query: readonly [{ data?: Data; error?: CombinedError; fetching: boolean; outdated?: boolean }, () => void];
  children: (data: Data) => ReactNode;
}

/** Shows a query's loading and error states, and its data through `children`. Rows never stay under a new filter. */
export function QueryView<Data>({ query: [{ data, error, fetching, outdated }, reload], children }: Props<Data>) {
  const { t } = useTranslation();
  const alreadyWarned = useContext(SessionContext)?.trouble !== undefined;
  const retry = (
    <Button variant="default" size="xs" loading={fetching} onClick={() => reload()}>
      {t('common.retry')}
    </Button>
  );
  if (!data || outdated) {
    if (!error) return <Loading />;
    return (
      <div role="alert">
        <Empty icon={TriangleAlert} title={t('error.title')} hint={describeError(error)}>
          {retry}
        </Empty>
      </div>
    );
  }
  return (
    <>
      {error && !alreadyWarned && (
        <Alert color="red" m="xs">
          <Group justify="space-between">
            {describeError(error)}
            {retry}
          </Group>
        </Alert>
      )}
      {children(data)}
    </>
  );
}
