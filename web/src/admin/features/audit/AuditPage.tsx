import { Anchor, Text } from '@mantine/core';
import { ScrollText, SearchX } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { Link } from 'react-router';
import { useQuery } from '../../api/useQuery';
import { BuyerLink } from '../../components/buyer/BuyerLink';
import { DataTable } from '../../components/DataTable';
import { Empty } from '../../components/Empty';
import { Page } from '../../components/Page';
import { Pager } from '../../components/Pager';
import { QueryView } from '../../components/QueryView';
import { Section } from '../../components/Section';
import { usePaging, useUrlFilters } from '../../components/useUrlState';
import { useFormat } from '../../format/useFormat';
import { Changes } from './Changes';
import { isReversed, readFilter } from './filter';
import { Filters } from './Filters';
import {
  AuditActorsDocument,
  AuditCampaignDocument,
  AuditLogDocument,
  type ActorFragment,
  type AuditRowFragment,
} from './operations.generated';
import './audit.css';

/** Where a subject's history is. A campaign's includes that of its vouchers. */
function historyOf(subjectType: string, subjectId: string) {
  return `?${new URLSearchParams(subjectType === 'campaign' ? { campaignId: subjectId } : { subjectType, subjectId })}`;
}

/** What was done to what. The subject's name leads to its own history, which outlives the subject. */
function Deed({ action, subjectType, subjectId, subjectName, campaign, buyerId }: AuditRowFragment) {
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
        <Anchor component={Link} to={historyOf(subjectType, subjectId)}>
          {name}
        </Anchor>
      ) : (
        name
      )}
      {buyerId && (
        <div>
          <BuyerLink id={buyerId} />
        </div>
      )}
      {campaign && subjectType !== 'campaign' && (
        <Text size="xs" c="dimmed">
          {t('audit.subject.campaign')}{' '}
          <Anchor component={Link} to={historyOf('campaign', campaign.id)} inherit underline="always">
            {campaign.name}
          </Anchor>
        </Text>
      )}
    </div>
  );
}

/** The name at the time, over what tells this account or key from another of that name. */
function Actor({ entry: { actor, actorKind, actorId }, actors }: { entry: AuditRowFragment; actors: ActorFragment[] }) {
  const { t } = useTranslation();
  const detail = actors.find(({ kind, id }) => kind === actorKind && id === actorId)?.detail;
  const kind = t(`audit.actor.${actorKind}`, { defaultValue: actorKind });
  return (
    <div className="audit-actor">
      {actor}
      <Text size="xs" c="dimmed">
        {actorKind === 'staff' ? (detail ?? kind) : [kind, detail].filter(Boolean).join(' ')}
      </Text>
    </div>
  );
}

/** Who changed what and when, newest first. */
export default function AuditPage() {
  const { t } = useTranslation();
  const format = useFormat();
  const [params] = useUrlFilters();
  const filter = readFilter(params);
  const { subjectType, subjectId, campaignId } = filter;
  const reversed = isReversed(filter);
  const query = useQuery({ query: AuditLogDocument, variables: { ...filter, ...usePaging().variables }, pause: reversed });
  const actors = useQuery({ query: AuditActorsDocument })[0].data?.auditActors ?? [];
  const [named] = useQuery({ query: AuditCampaignDocument, variables: { id: campaignId ?? '' }, pause: !campaignId });
  const campaign = named.data?.campaign?.id === campaignId ? named.data?.campaign : null;

  let lead = t('audit.lead');
  if (subjectId) lead = t('audit.only', { subject: t(`audit.subject.${subjectType}`), id: subjectId });
  else if (campaignId) lead = t('audit.ofCampaign', { name: campaign?.name ?? campaignId });
  const back = campaign ? { to: `/campaigns/${campaign.id}`, label: campaign.name } : undefined;
  const empty = Object.values(filter).some(Boolean) ? (
    <Empty icon={SearchX} title={t('common.noMatch')} hint={t('common.noMatchHint')} />
  ) : (
    <Empty icon={ScrollText} title={t('audit.empty')} hint={t('audit.emptyHint')} />
  );
  return (
    <Page title={t('nav.audit')} description={lead} back={back}>
      <Filters actors={actors} />
      {!reversed && (
        <Section flush>
          <QueryView query={query}>
            {({ auditLog }) => (
              <div className="audit-log">
                {auditLog.nodes.length === 0 ? (
                  empty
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
                        cell: (entry) => entry.changes.length > 0 && <Changes {...entry} />,
                      },
                      { header: t('audit.who'), cell: (entry) => <Actor entry={entry} actors={actors} /> },
                      { header: t('audit.when'), cell: ({ at }) => <span className="nowrap">{format.time(at)}</span> },
                    ]}
                  />
                )}
                <Pager connection={auditLog} />
              </div>
            )}
          </QueryView>
        </Section>
      )}
    </Page>
  );
}
