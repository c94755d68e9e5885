import { Progress, Text } from '@mantine/core';
import { useTranslation } from 'react-i18next';
import { usePolling } from '../../api/usePolling';
import { useQuery } from '../../api/useQuery';
import { ImportProgressDocument } from './operations.generated';

const REFRESH_MS = 400;
/** An empty bar would look stuck. */
const LEAST_PERCENT = 3;

/** How far the import sent with this key has come. */
export function ImportProgress({ progressKey, dryRun }: { progressKey: string; dryRun: boolean }) {
  const { t } = useTranslation();
  const query = useQuery({ query: ImportProgressDocument, variables: { progressKey } });
  usePolling(query, REFRESH_MS);
  const progress = query[0].data?.importProgress;
  const { done = 0, total = null } = progress ?? {};
  let text = t('files.uploading');
  if (progress) text = t('files.reading', { done });
  if (total) text = dryRun ? t('files.checking', { done, total }) : t('files.importing', { done, total });
  return (
    <div>
      <Progress
        aria-label={text}
        value={Math.max(LEAST_PERCENT, total ? Math.round((100 * done) / total) : 0)}
        animated={!total}
      />
      <Text size="sm" c="dimmed" mt={6} className="figure">
        {text}
      </Text>
    </div>
  );
}
