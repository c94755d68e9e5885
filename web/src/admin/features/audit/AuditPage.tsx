import { Anchor, Button, NativeSelect, Text } from '@mantine/core';
import { ScrollText } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { Link } from 'react-router';
import { useQuery } from 'urql';
import { DataTable } from '../../components/DataTable';
import { Empty } from '../../components/Empty';
import { Page } from '../../components/Page';
import { Pager } from '../../components/Pager';
import { QueryView } from '../../components/QueryView';
import { Section } from '../../components/Section';
import { usePaging, useUrlFilters } from '../../components/useUrlState';
import { useFormat } from '../../format/useFormat';
import { Changes } from './Changes';
import { AuditLogDocument, type AuditRowFragment } from './operations.generated';
import './audit.css';

const SUBJECT_TYPES = ['campaign', 'voucher', 'order', 'merchant', 'staff', 'key', 'webhook', 'export'];

/** What was done to what. The subject's name leads to its own history, which outlives the subject. */
function Deed({ action, subjectType, subjectId, subjectName }: AuditRowFragment) {
  const { t } = useTranslation();
  const verb = action.slice(action.indexOf('.') + 1);
  // An order's name is its voucher's, which many orders share.
  const name = subjectType === 'order' ? [subjectName, subjectId].filter(Boolean).join(' · ') : subjectName || subjectId;
  return (
    <div className="audit-deed">
      <Text size="sm" fw={600}>
        {t('audit.deed', {
          subject: t(`audit.subject.${subjectType}`, { defaultValue: subjectType }),
          verb: t(`audit.verb.${verb}`, { defaultValue: verb.replaceAll('_', ' ') }),
        })}
      </Text>
      {subjectId ? (
        <Anchor component={Link} to={`?${new URLSearchParams({ subjectType, subjectId })}`}>
          {name}
        </Anchor>
      ) : (
        name
      )}
    </div>
  );
}

function Actor({ actor, actorKind }: AuditRowFragment) {
  const { t } = useTranslation();
  return (
    <div className="audit-actor">
      {actor}
      <Text size="xs" c="dimmed">
        {t(`audit.actor.${actorKind}`, { defaultValue: actorKind })}
      </Text>
    </div>
  );
}

/** Who changed what and when, newest first. */
export default function AuditPage() {
  const { t } = useTranslation();
  const format = useFormat();
  const [params, setFilters] = useUrlFilters();
  const subjectType = SUBJECT_TYPES.find((known) => known === params.get('subjectType'));
  const subjectId = subjectType && params.get('subjectId');
  const query = useQuery({ query: AuditLogDocument, variables: { subjectType, subjectId, ...usePaging().variables } });

  const filters = (
    <>
      {subjectId && (
        <Button variant="default" onClick={() => setFilters({ subjectType: null, subjectId: null })}>
          {t('common.clearFilters')}
        </Button>
      )}
      <NativeSelect
        aria-label={t('audit.filter')}
        value={subjectType ?? ''}
        onChange={(event) => setFilters({ subjectType: event.currentTarget.value, subjectId: null })}
        data={[
          { value: '', label: t('audit.everything') },
          ...SUBJECT_TYPES.map((value) => ({ value, label: t(`audit.subject.${value}`) })),
        ]}
      />
    </>
  );
  const lead = subjectId ? t('audit.only', { subject: t(`audit.subject.${subjectType}`), id: subjectId }) : t('audit.lead');
  return (
    <Page title={t('nav.audit')} description={lead} actions={filters}>
      <Section flush>
        <QueryView query={query}>
          {({ auditLog }) => (
            <div className="audit-log">
              {auditLog.nodes.length === 0 ? (
                <Empty icon={ScrollText} title={t('audit.empty')} hint={t('audit.emptyHint')} />
              ) : (
                <DataTable
                  label={t('nav.audit')}
                  rows={auditLog.nodes}
                  rowKey={({ id }) => id}
                  columns={[
                    { header: t('audit.what'), primary: true, cell: (entry) => <Deed {...entry} /> },
                    {
                      header: t('audit.changes'),
                      primary: true,
                      cell: ({ changes }) => changes.length > 0 && <Changes changes={changes} />,
                    },
                    { header: t('audit.who'), cell: (entry) => <Actor {...entry} /> },
                    { header: t('audit.when'), cell: ({ at }) => <span className="nowrap">{format.time(at)}</span> },
                  ]}
                />
              )}
              <Pager connection={auditLog} />
            </div>
          )}
        </QueryView>
      </Section>
    </Page>
  );
}
