import { Alert } from '@mantine/core';
import { TriangleAlert } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { RedisStateDocument } from '../api/health.generated';
import { usePolling } from '../api/usePolling';
import { useQuery } from '../api/useQuery';

const POLL_MS = 10_000;

/** Says that the server is working without Redis. It goes away by itself when Redis is back. */
export function RedisWarning() {
  const { t } = useTranslation();
  const query = useQuery({ query: RedisStateDocument, requestPolicy: 'network-only' });
  usePolling(query, POLL_MS);
  if (query[0].data?.redisAvailable !== false) return null;
  return (
    <Alert color="yellow" icon={<TriangleAlert size={18} />} py="xs" mb="sm">
      {t('session.redisAway')}
    </Alert>
  );
}
