import { Alert, Button, Stack, Text, Title } from '@mantine/core';
import { CircleCheck, CircleX } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { Facts } from '../../components/Facts';
import { Section } from '../../components/Section';
import { useFormat } from '../../format/useFormat';
import type { TillResult } from './useRecentResults';
import type { TillState } from './useTill';

type StateAt<Step> = Extract<TillState, { step: Step }>;

/** What a good code is worth, before it is used. */
export function Found({ state, onRedeem, onBack }: { state: StateAt<'found'>; onRedeem: () => void; onBack: () => void }) {
  const { t } = useTranslation();
  const format = useFormat();
  const { order, unanswered, redeeming } = state;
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
            [t('till.redeemAt'), order.voucher.merchant?.name],
            [t('till.validUntil'), order.validUntil && format.time(order.validUntil)],
          ]}
        />
        {unanswered && <Alert color="yellow">{t('till.unanswered')}</Alert>}
        <Button size="xl" loading={redeeming} onClick={onRedeem}>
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
}

/** The yes or no, readable at arm's length and without telling green from red. */
export function Verdict({ state, recent, onNext }: VerdictProps) {
  const { t } = useTranslation();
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
            })}
          </p>
        )}
        {order && <p>{order.title}</p>}
        <p className="till-code">{code}</p>
        {state.step === 'no' && order?.redeemedAt && (
          <p>{t('till.usedBy', { time: time(order.redeemedAt), name: order.redeemedBy })}</p>
        )}
        {state.step === 'no' && redeemedHere && <p className="till-reason">{t('till.redeemedHere')}</p>}
      </div>
      <Button size="lg" variant="default" autoFocus={state.step === 'yes'} onClick={onNext}>
        {t('till.next')}
      </Button>
    </Stack>
  );
}
