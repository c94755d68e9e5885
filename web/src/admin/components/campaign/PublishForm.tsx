import { Text } from '@mantine/core';
import type { FormEvent } from 'react';
import { useTranslation } from 'react-i18next';
import { useServerNow } from '../../api/session';
import { useAction } from '../../api/useAction';
import { useQuery } from '../../api/useQuery';
import { useFormat } from '../../format/useFormat';
import { Facts } from '../Facts';
import { DialogForm } from '../FormDialog';
import { PriceWarnings } from '../payments/PriceWarnings';
import { QueryView } from '../QueryView';
import { Warnings } from '../Warnings';
import { PublishCampaignDocument, PublishChecksDocument, type CampaignHeadFragment } from './operations.generated';
import { lapsedVouchers } from './dates';

/** Shows when a draft will sell and what looks amiss in it, and publishes it. */
export function PublishForm({ campaign, onClose }: { campaign: CampaignHeadFragment; onClose: () => void }) {
  const { id, startsAt, drawAt, endsAt, timeZone, invitedOnly, vouchers } = campaign;
  const { t } = useTranslation();
  const format = useFormat();
  const now = useServerNow();
  const [publish, busy] = useAction(PublishCampaignDocument);
  const query = useQuery({ query: PublishChecksDocument, variables: { id } });

  async function submit(event: FormEvent) {
    event.preventDefault();
    if (await publish({ id }, { success: t('campaign.published') })) onClose();
  }

  const passed = (instant: string | null) => instant !== null && Date.parse(instant) <= now;
  const over = passed(endsAt);
  const unstocked = vouchers.filter(({ stock }) => stock === 0).length;
  const lapsed = lapsedVouchers(campaign, now);
  return (
    <QueryView query={query}>
      {({ invitedBuyers }) => (
        <DialogForm
          action={over ? t('campaign.publishEnded') : t('campaign.publish')}
          danger={over}
          busy={busy}
          onSubmit={submit}
          onCancel={onClose}
        >
          <Facts
            items={[
              [t('editor.startsAt'), format.time(startsAt, timeZone)],
              [t('campaign.draw'), drawAt && format.time(drawAt, timeZone)],
              [t('editor.endsAt'), format.time(endsAt, timeZone)],
              [t('editor.timeZone'), timeZone],
            ]}
          />
          <Warnings
            items={[
              over && t('campaign.warn.over'),
              !over && passed(startsAt) && t('campaign.warn.opensAtOnce'),
              !over && passed(drawAt) && t('campaign.warn.drawPassed'),
              vouchers.length === 0 && t('campaign.warn.noVouchers'),
              unstocked > 0 && t('campaign.unstocked', { count: unstocked }),
              lapsed > 0 && t('campaign.warn.lapsed', { count: lapsed }),
              invitedOnly && invitedBuyers.nodes.length === 0 && t('campaign.warn.nobodyInvited'),
            ]}
          />
          <PriceWarnings campaignId={id} />
          <Text size="sm">{t('campaign.publishHint')}</Text>
        </DialogForm>
      )}
    </QueryView>
  );
}
