import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { CampaignStatus, OrderStatus, PaymentStatus, VoucherStatus } from '../../shared/schema.generated';

type Tone = 'gray' | 'blue' | 'green' | 'yellow' | 'red' | 'violet';
type Status = CampaignStatus | VoucherStatus | OrderStatus | PaymentStatus;

/** A short coloured label that keeps its contrast in light and dark. */
export function Tag({ tone = 'gray', children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span className="tag" data-tone={tone}>
      {children}
    </span>
  );
}

const tones: Record<Status, Tone> = {
  DRAFT: 'gray',
  SCHEDULED: 'blue',
  LIVE: 'green',
  PAUSED: 'yellow',
  ENDED: 'gray',
  ON_SALE: 'green',
  SOLD_OUT: 'violet',
  PENDING: 'yellow',
  CONFIRMED: 'green',
  REDEEMED: 'violet',
  CANCELLED: 'gray',
  EXPIRED: 'gray',
  ACCEPTED: 'green',
  REFUND_DUE: 'red',
  REFUNDED: 'gray',
  VOIDED: 'gray',
};

/** The state of a campaign, voucher, order or payment. */
export function StatusBadge({ status }: { status: Status }) {
  const { t } = useTranslation();
  return <Tag tone={tones[status]}>{t(`status.${status}`)}</Tag>;
}
