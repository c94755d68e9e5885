import { Group, NativeSelect, Stack, Text, Title } from '@mantine/core';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { useSession } from '../../api/session';
import { usePolling } from '../../api/usePolling';
import { useQuery } from '../../api/useQuery';
import type { CampaignHeadFragment } from '../../components/campaign/operations.generated';
import { CopyText } from '../../components/CopyText';
import { Facts } from '../../components/Facts';
import { ExportMenu } from '../../components/files/ExportMenu';
import { QueryView } from '../../components/QueryView';
import { Section } from '../../components/Section';
import { useFormat } from '../../format/useFormat';
import { QueueHeadDocument, QueueSizesDocument, type FiguresFragment } from './operations.generated';

const REFRESH_MS = 2000;

function QueueHead({ voucherId, ranked }: { voucherId: string; ranked: boolean }) {
  const { t } = useTranslation();
  const query = useQuery({ query: QueueHeadDocument, variables: { id: voucherId } });
  usePolling(query, REFRESH_MS);
  return (
    <QueryView query={query}>
      {({ voucher }) =>
        voucher?.queue.length ? (
          <ol className="queue-head" aria-label={t('live.next')}>
            {voucher.queue.map(({ id, buyerId, position }) => (
              <li key={id} value={position ?? undefined}>
                {buyerId}
              </li>
            ))}
          </ol>
        ) : (
          <Text size="sm" c="dimmed">
            {ranked ? t('live.nobodyWaits') : t('live.notRanked')}
          </Text>
        )
      }
    </QueryView>
  );
}

function VoucherQueue({ campaign: { id, allocation, drawSeed } }: { campaign: CampaignHeadFragment }) {
  const { t } = useTranslation();
  const { may } = useSession();
  const query = useQuery({ query: QueueSizesDocument, variables: { id } });
  usePolling(query, REFRESH_MS);
  const [chosenId, setChosenId] = useState<string>();
  const vouchers = query[0].data?.campaign?.vouchers ?? [];
  const voucher = vouchers.find((one) => one.id === chosenId) ?? vouchers[0];
  return (
    <QueryView query={query}>
      {() =>
        voucher && (
          <Stack gap="xs">
            <Group gap="xs">
              <Title order={3} mr="auto">
                {t('live.next')}
              </Title>
              {vouchers.length > 1 && (
                <NativeSelect
                  size="xs"
                  maw="100%"
                  aria-label={t('live.voucher')}
                  value={voucher.id}
                  onChange={(event) => setChosenId(event.currentTarget.value)}
                  data={vouchers.map((one) => ({ value: one.id, label: t('live.queueOf', { title: one.title, ...one.counts }) }))}
                />
              )}
              {drawSeed && may('MANAGER', 'VIEWER') && (
                <ExportMenu report="ranking" filter={{ voucherId: voucher.id }} label={t('live.exportRanking')} size="xs" />
              )}
            </Group>
            <QueueHead key={voucher.id} voucherId={voucher.id} ranked={allocation !== 'DRAW' || drawSeed !== null} />
          </Stack>
        )
      }
    </QueryView>
  );
}

/** A campaign's draw or waiting list: its size, the proof of the draw, and who is next. */
export function Queues({ campaign, counts }: { campaign: CampaignHeadFragment; counts: FiguresFragment['counts'] }) {
  const { t } = useTranslation();
  const format = useFormat();
  const { drawAt, drawCommitment, drawSeed, timeZone } = campaign;
  const draw = campaign.allocation === 'DRAW';
  return (
    <Section title={draw ? t('campaign.draw') : t('campaign.waitingList')} description={draw && t('live.drawHint')}>
      <Stack>
        <Facts
          items={[
            [t('live.entered'), format.number(counts.entered)],
            [t('live.waiting'), format.number(counts.waiting)],
            [t('live.drawAt'), drawAt && format.time(drawAt, timeZone)],
            [t('live.commitment'), draw && (drawCommitment ? <CopyText value={drawCommitment} /> : t('live.commitmentLater'))],
            [t('live.seed'), draw && (drawSeed ? <CopyText value={drawSeed} /> : t('live.seedLater'))],
          ]}
        />
        <VoucherQueue campaign={campaign} />
      </Stack>
    </Section>
  );
}
