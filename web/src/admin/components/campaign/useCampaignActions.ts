import { useTranslation } from 'react-i18next';
import { useNavigate } from 'react-router';
import { useClient } from 'urql';
import type { CampaignStatus } from '../../../shared/schema.generated';
import { notifyFailure, useAction, type Refusal } from '../../api/useAction';
import { confirm } from '../confirm';
import * as operations from './operations.generated';

/** The changes of state that apply to a campaign now. Those that cannot be undone ask first. */
export function useCampaignActions({ id, name, status, vouchers }: operations.CampaignHeadFragment, leaveOnDelete: boolean) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const client = useClient();
  const [pause, pausing] = useAction(operations.PauseCampaignDocument);
  const [resume, resuming] = useAction(operations.ResumeCampaignDocument);
  const [end] = useAction(operations.EndCampaignDocument);
  const [remove] = useAction(operations.DeleteCampaignDocument);
  const [issueToken] = useAction(operations.TestBuyerTokenDocument);

  const waiting = vouchers.reduce((sum, { counts }) => sum + counts.waiting, 0);
  const ask = (verb: 'end' | 'delete') =>
    confirm({
      title: t(`campaign.${verb}Title`, { name }),
      message: t(`campaign.${verb}Hint`),
      warnings: [waiting > 0 && t('campaign.warn.entrants', { count: waiting })],
      action: t(`campaign.${verb}`),
      danger: true,
    });

  /** A sale that is already as wanted, after a second press or a lost answer, is no failure. */
  const unlessAlready = (...wanted: CampaignStatus[]) =>
    async function onRefused(refusals: Refusal[]) {
      const { data } = await client.query(operations.CampaignFrameDocument, { id });
      if (!wanted.some((one) => one === data?.campaign?.status)) refusals.forEach(({ message }) => notifyFailure(message));
    };
  const pauseStep = {
    label: t('campaign.pause'),
    run: () => pause({ id }, { success: t('campaign.paused'), onRefused: unlessAlready('PAUSED') }),
  };
  const resumeStep = {
    label: t('campaign.resume'),
    run: () => resume({ id }, { success: t('campaign.resumed'), onRefused: unlessAlready('SCHEDULED', 'LIVE') }),
  };
  const steps = { DRAFT: null, SCHEDULED: pauseStep, LIVE: pauseStep, PAUSED: resumeStep, ENDED: null };

  async function endSale() {
    if (await ask('end')) await end({ id }, { success: t('campaign.ended') });
  }

  async function deleteCampaign() {
    if (!(await ask('delete'))) return;
    const deleted = await remove({ id }, { success: t('campaign.deleted'), refetch: !leaveOnDelete });
    if (deleted && leaveOnDelete) await navigate('/campaigns');
  }

  async function openAsTestBuyer() {
    // Browsers allow a new tab only during the click, so it opens before the token is there.
    const tab = window.open();
    const issued = await issueToken({ id }, { refetch: false });
    if (!issued?.token) return tab?.close();
    (tab ?? window).location.assign(`${location.origin}/sale/${id}#token=${issued.token}`);
  }

  return {
    /** Pause or Resume, whichever applies. */
    step: steps[status],
    busy: pausing || resuming,
    end: status !== 'DRAFT' && status !== 'ENDED' ? endSale : null,
    delete: vouchers.every(({ counts }) => counts.orders === 0) ? deleteCampaign : null,
    openAsTestBuyer: status === 'DRAFT' ? null : openAsTestBuyer,
  };
}
