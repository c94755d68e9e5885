import { Anchor, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { Link, NavLink, useParams } from 'react-router';
import { useServerNow, useSession } from '../../api/session';
import { usePolling } from '../../api/usePolling';
import { useQuery } from '../../api/useQuery';
import { useFormat } from '../../format/useFormat';
import { NotFound } from '../NotFound';
import { Page } from '../Page';
import { QueryView } from '../QueryView';
import { StatusBadge } from '../StatusBadge';
import { Warnings } from '../Warnings';
import { CampaignActions } from './CampaignActions';
import { Countdown } from './Countdown';
import { lapsedVouchers, realEnd } from './dates';
import { CampaignFrameDocument, type CampaignHeadFragment } from './operations.generated';
import './campaign.css';

const REFRESH_MS = 2000;

function Tabs({ campaign: { id, status, invitedOnly } }: { campaign: CampaignHeadFragment }) {
  const { t } = useTranslation();
  const { may } = useSession();
  return (
    <nav className="tabs" aria-label={t('campaign.tabs')}>
      <NavLink to={`/campaigns/${id}`} end>
        {status === 'ENDED' ? t('campaign.report') : t('campaign.live')}
      </NavLink>
      <NavLink to={`/campaigns/${id}/vouchers`}>{t('campaign.vouchers')}</NavLink>
      {invitedOnly && may('MANAGER', 'VIEWER') && <NavLink to={`/campaigns/${id}/invited`}>{t('campaign.invited')}</NavLink>}
      <NavLink to={`/orders?campaignId=${id}`}>{t('nav.orders')}</NavLink>
      {may('MANAGER') && <NavLink to={`/audit?campaignId=${id}`}>{t('nav.audit')}</NavLink>}
    </nav>
  );
}

function LapsedWarning({ campaign }: { campaign: CampaignHeadFragment }) {
  const { t } = useTranslation();
  const count = lapsedVouchers(campaign, useServerNow());
  return <Warnings items={[count > 0 && campaign.status !== 'ENDED' && t('campaign.warn.lapsed', { count })]} />;
}

/** The header and tabs that the pages of the campaign in the address share. */
export function CampaignFrame({ children }: { children: (campaign: CampaignHeadFragment) => ReactNode }) {
  const { t } = useTranslation();
  const { may } = useSession();
  const format = useFormat();
  const { id = '' } = useParams();
  const query = useQuery({ query: CampaignFrameDocument, variables: { id } });
  usePolling(query, REFRESH_MS);
  return (
    <QueryView query={query}>
      {({ campaign }) =>
        campaign ? (
          <Page
            title={campaign.name}
            badge={<StatusBadge status={campaign.status} />}
            back={{ to: '/campaigns', label: t('nav.campaigns') }}
            actions={may('MANAGER') && <CampaignActions campaign={campaign} />}
            description={
              <Group gap="0 16px">
                <span>{format.period(campaign.startsAt, realEnd(campaign), campaign.timeZone)}</span>
                <Countdown campaign={campaign} />
                {campaign.series && (
                  <Anchor component={Link} to={`/series/${campaign.series.id}`} inherit>
                    {t('series.partOf', { name: campaign.series.name })}
                  </Anchor>
                )}
              </Group>
            }
          >
            <Tabs campaign={campaign} />
            <LapsedWarning campaign={campaign} />
            {children(campaign)}
          </Page>
        ) : (
          <NotFound />
        )
      }
    </QueryView>
  );
}
