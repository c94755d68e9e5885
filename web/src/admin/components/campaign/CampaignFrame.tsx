import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { NavLink, useParams } from 'react-router';
import { useSession } from '../../api/session';
import { usePolling } from '../../api/usePolling';
import { useQuery } from '../../api/useQuery';
import { useFormat } from '../../format/useFormat';
import { NotFound } from '../NotFound';
import { Page } from '../Page';
import { QueryView } from '../QueryView';
import { StatusBadge } from '../StatusBadge';
import { CampaignActions } from './CampaignActions';
import { Countdown } from './Countdown';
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
    </nav>
  );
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
                <span>{format.period(campaign.startsAt, campaign.endsAt, campaign.timeZone)}</span>
                <Countdown campaign={campaign} />
              </Group>
            }
          >
            <Tabs campaign={campaign} />
            {children(campaign)}
          </Page>
        ) : (
          <NotFound />
        )
      }
    </QueryView>
  );
}
