import { Alert, Button, Stack, Text, Title } from '@mantine/core';
import { CircleCheck, CircleX } from 'lucide-react';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { formatHours } from '../../../shared/hours';
import { recall, remember } from '../../../shared/storage';
import { useSession } from '../../api/session';
import { UndoRedemptionButton } from '../../components/corrections/Corrections';
import { Facts } from '../../components/Facts';
import { Section } from '../../components/Section';
import { useFormat } from '../../format/useFormat';
import { billCurrency, BillField, LeftToPay, MerchantField, readBill } from './Fields';
import type { TillOrderFragment } from './operations.generated';
import type { TillResult } from './useRecentResults';
import type { Purchase, TillState } from './useTill';

type StateAt<Step> = Extract<TillState, { step: Step }>;

/** The merchant that was chosen last, since a till stays in one place. */
const MERCHANT_SLOT = 'till.merchant';

function hoursOf({ hours, timeZone }: TillOrderFragment, language: string) {
  return hours.length > 0 && `${formatHours(hours, language).join('; ')} (${timeZone})`;
}

interface FoundProps {
  state: StateAt<'found'>;
  onRedeem: (purchase: Purchase) => void;
  onBack: () => void;
}

/** What a good code is worth, before it is used. */
export function Found({ state, onRedeem, onBack }: FoundProps) {
  const { t, i18n } = useTranslation();
  const format = useFormat();
  const { me } = useSession();
  const { order, unanswered, redeeming, problem } = state;
  const asksMerchant = order.voucher.merchantGroup !== null && !me.merchant;
  const [merchantId, setMerchantId] = useState(() => (asksMerchant ? recall(MERCHANT_SLOT) : null));
  const [bill, setBill] = useState('');
  // A refusal is about what was sent, so it goes once that is changed.
  const [sent, setSent] = useState<{ merchantId: string | null; bill: string }>();
  const unchanged = sent?.merchantId === merchantId && sent.bill === bill;

  function redeem() {
    if (merchantId) remember(MERCHANT_SLOT, merchantId);
    setSent({ merchantId, bill });
    onRedeem({ merchantId, bill: readBill(order, bill) });
  }

  return (
    <Section>
      <Stack gap="sm">
        <div>
          {order.faceValue && <div className="till-worth">{format.money(order.faceValue)}</div>}
          <Title order={2} size="1.25rem">
            {order.title}
          </Title>
          <Text size="sm" c="dimmed" className="till-terms">
            {order.voucher.description}
          </Text>
        </div>
        <Facts
          items={[
            [t('till.code'), order.code && <code className="mono">{order.code}</code>],
            [t('till.redeemAt'), (order.voucher.merchant ?? order.voucher.merchantGroup)?.name],
            [t('terms.hours'), hoursOf(order, i18n.language)],
            [t('till.validUntil'), order.validUntil && format.time(order.validUntil)],
          ]}
        />
        {asksMerchant && <MerchantField order={order} value={merchantId} onChange={setMerchantId} />}
        {billCurrency(order) && <BillField order={order} value={bill} onChange={setBill} />}
        {problem && unchanged && <Alert color="red">{problem}</Alert>}
        {unanswered && <Alert color="yellow">{t('till.unanswered')}</Alert>}
        <Button size="xl" loading={redeeming} onClick={redeem}>
          {unanswered ? t('common.retry') : t('till.redeem')}
        </Button>
        <Button variant="subtle" color="gray" disabled={redeeming} onClick={onBack}>
          {t('common.cancel')}
        </Button>
      </Stack>
    </Section>
  );
}

interface VerdictProps {
  state: StateAt<'yes' | 'no'>;
  recent: TillResult[];
  onNext: () => void;
  onUndone: (order: TillOrderFragment) => void;
}

/** The yes or no, readable at arm's length and without telling green from red. */
export function Verdict({ state, recent, onNext, onUndone }: VerdictProps) {
  const { t, i18n } = useTranslation();
  const format = useFormat();
  const { order } = state;
  const code = order?.code ?? state.code;
  const redeemedHere = recent.some((result) => result.code === code && result.outcome === 'yes');
  const time = (instant?: string | null) => (instant ? format.time(instant) : '');

  return (
    <Stack gap="sm">
      <div className="till-verdict" data-step={state.step} role="alert">
        {state.step === 'yes' ? <CircleCheck size={72} aria-hidden /> : <CircleX size={72} aria-hidden />}
        <h2>{state.step === 'yes' ? t('till.yes') : t('till.no')}</h2>
        {state.step === 'yes' && order?.faceValue && <p className="till-worth">{format.money(order.faceValue)}</p>}
        {state.step === 'no' && (
          <p className="till-reason">
            {t(`till.reason.${state.reason}`, {
              defaultValue: state.message,
              from: time(order?.validFrom),
              until: time(order?.validUntil),
              hours: order && hoursOf(order, i18n.language),
            })}
          </p>
        )}
        {state.step === 'yes' && <LeftToPay order={state.order} bill={state.order.bill} />}
        {order && <p>{order.title}</p>}
        <p className="till-code">{code}</p>
        {state.step === 'no' && order?.redeemedAt && (
          <p>
            {t(order.redeemedBy ? 'till.usedBy' : 'till.usedElsewhere', { time: time(order.redeemedAt), name: order.redeemedBy })}
          </p>
        )}
        {order?.redeemedMerchant && <p>{order.redeemedMerchant.name}</p>}
        {state.step === 'no' && redeemedHere && <p className="till-reason">{t('till.redeemedHere')}</p>}
      </div>
      <Button size="lg" variant="default" autoFocus={state.step === 'yes'} onClick={onNext}>
        {t('till.next')}
      </Button>
      {order?.status === 'REDEEMED' && redeemedHere && <UndoRedemptionButton order={order} onUndone={() => onUndone(order)} />}
    </Stack>
  );
}
