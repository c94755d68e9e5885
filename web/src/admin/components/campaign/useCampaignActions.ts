import { useTranslation } from 'react-i18next';
import { useNavigate } from 'react-router';
import { useAction } from '../../api/useAction';
import { confirm } from '../confirm';
import * as operations from './operations.generated';

/** The changes of state that apply to a campaign now. Those that cannot be undone ask first. */
export function useCampaignActions({ id, name, status, vouchers }: operations.CampaignHeadFragment, leaveOnDelete: boolean) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const [publish, publishing] = useAction(operations.PublishCampaignDocument);
  const [pause, pausing] = useAction(operations.PauseCampaignDocument);
  const [resume, resuming] = useAction(operations.ResumeCampaignDocument);
  const [end] = useAction(operations.EndCampaignDocument);
  const [remove] = useAction(operations.DeleteCampaignDocument);
  const [issueToken] = useAction(operations.TestBuyerTokenDocument);

  const ask = (verb: string, danger: boolean, warning = '') =>
    confirm({
      title: t(`campaign.${verb}Title`, { name }),
      message: `${warning} ${t(`campaign.${verb}Hint`)}`.trim(),
      action: t(`campaign.${verb}`),
      danger,
    });
  const unstocked = vouchers.filter(({ stock }) => stock === 0).length;
  const stockWarning = unstocked > 0 ? t('campaign.unstocked', { count: unstocked }) : '';
  const pauseStep = { label: t('campaign.pause'), run: () => pause({ id }, { success: t('campaign.paused') }) };
  const steps = {
    DRAFT: {
      label: t('campaign.publish'),
      run: async () => (await ask('publish', false, stockWarning)) && publish({ id }, { success: t('campaign.published') }),
    },
    SCHEDULED: pauseStep,
    LIVE: pauseStep,
    PAUSED: { label: t('campaign.resume'), run: () => resume({ id }, { success: t('campaign.resumed') }) },
    ENDED: null,
  };

  async function endSale() {
    if (await ask('end', true)) await end({ id }, { success: t('campaign.ended') });
  }

  async function deleteCampaign() {
    if (!(await ask('delete', true))) return;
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
    /** The one change that the state invites. */
    step: steps[status],
    busy: publishing || pausing || resuming,
    end: status !== 'DRAFT' && status !== 'ENDED' ? endSale : null,
    delete: vouchers.every(({ counts }) => counts.orders === 0) ? deleteCampaign : null,
    openAsTestBuyer: status === 'DRAFT' ? null : openAsTestBuyer,
  };
}
