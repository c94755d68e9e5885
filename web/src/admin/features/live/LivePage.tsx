import { Alert, Anchor } from '@mantine/core';
import { Info } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { Link } from 'react-router';
import { CampaignFrame } from '../../components/campaign/CampaignFrame';
import type { CampaignHeadFragment } from '../../components/campaign/operations.generated';
import { DataTable } from '../../components/DataTable';
import { ExportMenu } from '../../components/files/ExportMenu';
import { QueryView } from '../../components/QueryView';
import { Section } from '../../components/Section';
import { StatusBadge } from '../../components/StatusBadge';
import { useFormat } from '../../format/useFormat';
import { Headline } from './Headline';
import type { FiguresFragment } from './operations.generated';
import { OrdersChart } from './OrdersChart';
import { Queues } from './Queues';
import { Refusals } from './Refusals';
import { useFigures } from './useFigures';
import './live.css';

function LatestOrders({ campaign, orders }: { campaign: CampaignHeadFragment; orders: FiguresFragment['latestOrders'] }) {
  const { t } = useTranslation();
  const format = useFormat();
  return (
    <Section
      title={t('live.latest')}
      actions={<ExportMenu report="orders" filter={{ campaignId: campaign.id }} size="xs" />}
      flush
    >
      <DataTable
        label={t('live.latest')}
        rows={orders}
        rowKey={({ id }) => id}
        columns={[
          {
            header: t('live.order'),
            primary: true,
            cell: ({ id }) => (
              <Anchor component={Link} to={`/orders/${id}`} className="mono nowrap">
                {id}
              </Anchor>
            ),
          },
          { header: t('live.buyer'), cell: ({ buyerId }) => buyerId },
          { header: t('live.voucher'), cell: ({ title }) => title },
          { header: t('common.status'), cell: ({ status }) => <StatusBadge status={status} /> },
          { header: t('live.time'), numeric: true, cell: ({ createdAt }) => format.time(createdAt, campaign.timeZone) },
        ]}
      />
    </Section>
  );
}

function Live({ campaign }: { campaign: CampaignHeadFragment }) {
  const { t } = useTranslation();
  const query = useFigures(campaign.id);
  const { status, allocation, waitingList } = campaign;
  return (
    <>
      {(status === 'DRAFT' || status === 'PAUSED') && (
        <Alert role="note" icon={<Info size={18} />} py="xs">
          {t(`live.note.${status}`)}
        </Alert>
      )}
      <QueryView query={query}>
        {(figures) => (
          <>
            <Headline figures={figures} />
            <div className="live-row">
              <OrdersChart figures={figures} timeZone={campaign.timeZone} />
              <Refusals refusals={figures.refusals} />
            </div>
            {(allocation === 'DRAW' || waitingList || figures.counts.entered > 0) && (
              <Queues campaign={campaign} counts={figures.counts} />
            )}
            {figures.latestOrders.length > 0 && <LatestOrders campaign={campaign} orders={figures.latestOrders} />}
          </>
        )}
      </QueryView>
    </>
  );
}

/** A campaign as it sells, and afterwards its report. */
export default function LivePage() {
  return <CampaignFrame>{(campaign) => <Live campaign={campaign} />}</CampaignFrame>;
}
