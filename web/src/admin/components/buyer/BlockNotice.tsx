import { useTranslation } from 'react-i18next';
import { useFormat } from '../../format/useFormat';
import { Warnings } from '../Warnings';
import type { BuyerBlockFragment } from './operations.generated';

/** Says since when, by whom and why a buyer is blocked. */
export function BlockNotice({ block: { blockedAt, blockedBy, reason } }: { block: BuyerBlockFragment }) {
  const { t } = useTranslation();
  const format = useFormat();
  return <Warnings items={[t('buyer.blockNotice', { name: blockedBy, time: format.time(blockedAt), reason })]} />;
}
