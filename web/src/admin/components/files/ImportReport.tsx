import { Alert, Stack, Text } from '@mantine/core';
import { TriangleAlert } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import type { ImportResultFragment } from './operations.generated';

function LineList({ label, items }: { label: string; items: ImportResultFragment['warnings'] }) {
  const { t } = useTranslation();
  return (
    <ul className="import-list" tabIndex={0} aria-label={label}>
      {items.map(({ line, message }, index) => (
        <li key={index}>
          {line !== null && <b>{t('files.line', { line })}</b>} {message}
        </li>
      ))}
    </ul>
  );
}

/** What an import would do, or why it is refused. */
export function ImportReport({ result }: { result: ImportResultFragment }) {
  const { added, duplicates, preview, column, warnings, problems, userErrors } = result;
  const { t } = useTranslation();
  if (userErrors.length + problems.length > 0) {
    return (
      <Stack gap="xs">
        <Alert color="red" icon={<TriangleAlert size={18} />} title={t('files.refused')}>
          {problems.length > 0 ? t('files.fixLines') : userErrors.map(({ message }, index) => <div key={index}>{message}</div>)}
        </Alert>
        {problems.length > 0 && <LineList label={t('files.problems')} items={problems} />}
      </Stack>
    );
  }
  return (
    <Stack gap={6}>
      <Text size="sm" role="status">
        <b>{t('files.willAdd', { count: added })}</b> {duplicates > 0 && t('files.willSkip', { count: duplicates })}
      </Text>
      {warnings.length > 0 && (
        <>
          <Alert role="note" color="yellow" icon={<TriangleAlert size={18} />} py="xs">
            {t('files.checkWarnings')}
          </Alert>
          <LineList label={t('files.warnings')} items={warnings} />
        </>
      )}
      <Text size="xs" c="dimmed">
        {column ? t('files.previewOfColumn', { column }) : t('files.preview')}
      </Text>
      <ul className="import-list mono" aria-label={t('files.preview')}>
        {preview.map((value, index) => (
          <li key={index}>{value}</li>
        ))}
      </ul>
    </Stack>
  );
}
