import { Alert, Stack, Text } from '@mantine/core';
import { TriangleAlert } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import type { ImportResultFragment } from './operations.generated';

/** What an import would do, or why it is refused. */
export function ImportReport({ result: { added, duplicates, preview, problems, userErrors } }: { result: ImportResultFragment }) {
  const { t } = useTranslation();
  if (userErrors.length + problems.length > 0) {
    return (
      <Stack gap="xs">
        <Alert color="red" icon={<TriangleAlert size={18} />} title={t('files.refused')}>
          {problems.length > 0 ? t('files.fixLines') : userErrors.map(({ message }, index) => <div key={index}>{message}</div>)}
        </Alert>
        {problems.length > 0 && (
          <ul className="import-list" tabIndex={0} aria-label={t('files.problems')}>
            {problems.map(({ line, message }, index) => (
              <li key={index}>
                <b>{t('files.line', { line })}</b> {message}
              </li>
            ))}
          </ul>
        )}
      </Stack>
    );
  }
  return (
    <Stack gap={6}>
      <Text size="sm" role="status">
        <b>{t('files.willAdd', { count: added })}</b> {duplicates > 0 && t('files.willSkip', { count: duplicates })}
      </Text>
      <Text size="xs" c="dimmed">
        {t('files.preview')}
      </Text>
      <ul className="import-list mono" aria-label={t('files.preview')}>
        {preview.map((value, index) => (
          <li key={index}>{value}</li>
        ))}
      </ul>
    </Stack>
  );
}
