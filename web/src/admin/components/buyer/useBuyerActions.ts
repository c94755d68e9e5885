import { useTranslation } from 'react-i18next';
import { useAction } from '../../api/useAction';
import { confirm } from '../confirm';
import { showSecret } from '../SecretDialog';
import { ReplacePersonalLinkDocument, UnblockBuyerDocument } from './operations.generated';

/** The actions on a buyer that need only a yes. */
export function useBuyerActions() {
  const { t } = useTranslation();
  const [unblockBuyer] = useAction(UnblockBuyerDocument);
  const [replacePersonalLink] = useAction(ReplacePersonalLinkDocument);

  async function unblock(buyerId: string) {
    const question = { title: t('buyer.unblockTitle', { buyerId }), message: t('buyer.unblockHint'), action: t('buyer.unblock') };
    if (await confirm(question)) await unblockBuyer({ buyerId }, { success: t('buyer.unblocked') });
  }

  async function replaceLink(buyerId: string, campaign: { id: string; name: string }) {
    const agreed = await confirm({
      title: t('buyer.replaceTitle', { buyerId }),
      message: t('buyer.replaceHint', { name: campaign.name }),
      warnings: [t('buyer.replaceWarning')],
      action: t('buyer.replace'),
      danger: true,
    });
    const replaced = agreed ? await replacePersonalLink({ campaignId: campaign.id, buyerId }) : null;
    if (replaced?.url) showSecret({ title: t('buyer.newLink', { buyerId }), hint: t('buyer.newLinkHint'), value: replaced.url });
  }

  return { unblock, replaceLink };
}
