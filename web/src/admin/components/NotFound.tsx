import { Button } from '@mantine/core';
import { SearchX } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { Link } from 'react-router';
import { Empty } from './Empty';

/** Stands in for a page or a record that does not exist. */
export function NotFound() {
  const { t } = useTranslation();
  return (
    <Empty icon={SearchX} title={t('error.notFound')} hint={t('error.notFoundHint')}>
      <Button component={Link} to="/" variant="default">
        {t('error.home')}
      </Button>
    </Empty>
  );
}
