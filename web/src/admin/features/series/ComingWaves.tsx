import { Anchor, Group } from '@mantine/core';
import { useTranslation } from 'react-i18next';
import { Link, useNavigate } from 'react-router';
import { useSession } from '../../api/session';
import { useAction } from '../../api/useAction';
import { confirm } from '../../components/confirm';
import { DataTable } from '../../components/DataTable';
import { RowActions } from '../../components/RowActions';
import { StatusBadge, Tag } from '../../components/StatusBadge';
import { useFormat } from '../../format/useFormat';
import { formatOpening } from './opening';
import { PrepareWaveDocument, SkipWaveDocument, type WaveRowFragment } from './operations.generated';

interface Props {
  seriesId: string;
  timeZone: string;
  waves: readonly WaveRowFragment[];
}

/** The openings that are still to come, each of which can be edited or skipped. */
export function ComingWaves({ seriesId, timeZone, waves }: Props) {
  const { t, i18n } = useTranslation();
  const { may } = useSession();
  const format = useFormat();
  const navigate = useNavigate();
  const [skipWave] = useAction(SkipWaveDocument);
  const [prepareWave] = useAction(PrepareWaveDocument);
  const when = ({ campaign, opensAt }: WaveRowFragment) => formatOpening(campaign?.startsAt ?? opensAt, i18n.language, timeZone);
  const prepare = ({ opensAt }: WaveRowFragment, success?: string) =>
    prepareWave({ seriesId, opensAt, coming: waves.length }, { success });

  async function edit(wave: WaveRowFragment) {
    const made = wave.campaign ? waves : (await prepare(wave))?.series?.comingWaves;
    const id = made?.find(({ opensAt }) => opensAt === wave.opensAt)?.campaign?.id;
    if (id) await navigate(`/campaigns/${id}/edit`);
  }

  async function skip(wave: WaveRowFragment) {
    const question = {
      title: t('series.skipTitle', { when: when(wave) }),
      message: t('series.skipHint'),
      action: t('series.skip'),
    };
    if (await confirm({ ...question, warnings: [wave.edited && t('series.skipLosesEdits')] })) {
      await skipWave({ seriesId, opensAt: wave.opensAt }, { success: t('series.skipped') });
    }
  }

  return (
    <DataTable
      label={t('series.coming')}
      rows={waves}
      rowKey={({ opensAt }) => opensAt}
      columns={[
        {
          header: t('series.opens'),
          primary: true,
          cell: (wave) =>
            wave.campaign ? (
              <Anchor component={Link} to={`/campaigns/${wave.campaign.id}`} size="sm">
                {when(wave)}
              </Anchor>
            ) : (
              when(wave)
            ),
        },
        {
          header: t('common.status'),
          cell: ({ campaign, state, edited }) => (
            <Group gap={4}>
              {campaign ? (
                <StatusBadge status={campaign.status} />
              ) : (
                <Tag tone={state === 'SKIPPED' ? 'yellow' : 'gray'}>{t(`series.state.${state}`)}</Tag>
              )}
              {edited && <Tag tone="violet">{t('series.edited')}</Tag>}
            </Group>
          ),
        },
        {
          header: t('series.units'),
          numeric: true,
          cell: ({ campaign }) => (campaign ? format.number(campaign.vouchers.reduce((sum, { stock }) => sum + stock, 0)) : '–'),
        },
        may('MANAGER') && {
          header: t('common.actions'),
          actions: true,
          cell: (wave) => (
            <RowActions
              subject={when(wave)}
              actions={
                wave.state === 'SKIPPED'
                  ? [{ label: t('series.restore'), run: () => prepare(wave, t('series.restored')) }]
                  : [
                      { label: t('common.edit'), run: () => edit(wave) },
                      { label: t('series.skip'), run: () => skip(wave) },
                    ]
              }
            />
          ),
        },
      ]}
    />
  );
}
