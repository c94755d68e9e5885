import { useRef, useState } from 'react';
import { useClient, type CombinedError } from 'urql';
import type { Money } from '../../../shared/schema.generated';
import { recall, remember } from '../../../shared/storage';
import { errorCode } from '../../api/client';
import { useSession } from '../../api/session';
import { describeError } from '../../api/useAction';
import { LookUpCodeDocument, RedeemCodeDocument, type TillOrderFragment } from './operations.generated';
import { useRecentResults } from './useRecentResults';

/** A till must not hang on a dead connection while a customer waits. */
const ANSWER_TIMEOUT_MS = 10_000;

export type TillState =
  | { step: 'idle' }
  | { step: 'looking' }
  /** `unanswered`: an attempt to redeem it got no answer, and may have gone through. `problem`: what to correct. */
  | { step: 'found'; code: string; order: TillOrderFragment; unanswered: boolean; redeeming: boolean; problem?: string }
  | { step: 'yes'; code: string; order: TillOrderFragment }
  | { step: 'no'; code: string; reason: string; message?: string; order: TillOrderFragment | null }
  | { step: 'failed'; message: string };

/** What the cashier says when redeeming. */
export interface Purchase {
  merchantId: string | null;
  bill: Money | null;
}

/** Refusals that the cashier can put right without starting again. */
const CORRECTABLE = ['INVALID_INPUT', 'BILL_REQUIRED', 'BELOW_MINIMUM_SPEND'];

/** Why a code that was looked up would be refused, if it would. */
function objection(order: TillOrderFragment, now: number): string | null {
  if (order.status === 'REDEEMED') return 'ALREADY_REDEEMED';
  if (order.status !== 'CONFIRMED') return 'INVALID_STATE';
  if (order.validFrom && now < Date.parse(order.validFrom)) return 'NOT_YET_VALID';
  if (order.validUntil && now >= Date.parse(order.validUntil)) return 'NO_LONGER_VALID';
  return order.withinHours ? null : 'OUTSIDE_HOURS';
}

const fetchInTime: typeof fetch = (input, init) => fetch(input, { ...init, signal: AbortSignal.timeout(ANSWER_TIMEOUT_MS) });

function failure(code: string, error: CombinedError): TillState {
  if (errorCode(error) === 'RATE_LIMITED') return { step: 'no', code, reason: 'RATE_LIMITED', order: null };
  return { step: 'failed', message: describeError(error) };
}

/** An order's key stays here until it is answered, so that this till's own lost success is not taken for a second use. */
const keySlot = (order: TillOrderFragment) => `till.key.${order.id}`;

/** The steps from a code to a yes or a no. */
export function useTill() {
  const client = useClient();
  const { clockOffsetMs } = useSession();
  const [state, setState] = useState<TillState>({ step: 'idle' });
  const [recent, addResult] = useRecentResults();
  const lookUps = useRef(0);
  const redeeming = state.step === 'found' && state.redeeming;

  function show(next: TillState) {
    setState(next);
    if (next.step !== 'yes' && next.step !== 'no' && !(next.step === 'found' && next.unanswered)) return;
    addResult({
      outcome: next.step === 'found' ? 'unknown' : next.step,
      code: next.order?.code ?? next.code,
      title: next.order?.title,
      at: new Date(Date.now() + clockOffsetMs).toISOString(),
    });
  }

  async function lookUp(code: string) {
    // The cashier must see how the last one ended.
    if (redeeming) return;
    const turn = ++lookUps.current;
    setState({ step: 'looking' });
    const { data, error } = await client.query(LookUpCodeDocument, { code }, { fetch: fetchInTime });
    if (turn !== lookUps.current) return;
    if (error) return show(failure(code, error));

    const order = data?.orderByCode;
    if (!order) return show({ step: 'no', code, reason: 'NOT_FOUND', order: null });
    const unanswered = recall(keySlot(order)) !== null;
    const reason = unanswered ? null : objection(order, Date.now() + clockOffsetMs);
    show(reason ? { step: 'no', code, reason, order } : { step: 'found', code, order, unanswered, redeeming: false });
  }

  async function redeem(purchase: Purchase) {
    if (state.step !== 'found' || redeeming) return;
    const { code, order } = state;
    const idempotencyKey = recall(keySlot(order)) ?? crypto.getRandomValues(new Uint32Array(4)).join('-');
    remember(keySlot(order), idempotencyKey);
    setState({ ...state, redeeming: true, problem: undefined });

    const { data, error } = await client.mutation(
      RedeemCodeDocument,
      { code, idempotencyKey, ...purchase },
      { refetch: false, fetch: fetchInTime },
    );
    if (error && errorCode(error) === 'RATE_LIMITED' && !state.unanswered) {
      remember(keySlot(order), null);
      return show(failure(code, error));
    }
    if (!data) return show({ ...state, unanswered: true, redeeming: false, problem: undefined });

    remember(keySlot(order), null);
    const [refusal] = data.redeemCode.userErrors;
    if (refusal && (CORRECTABLE.includes(refusal.code) || (refusal.code === 'WRONG_MERCHANT' && purchase.merchantId)))
      show({ ...state, unanswered: false, redeeming: false, problem: refusal.message });
    else if (refusal) show({ step: 'no', code, reason: refusal.code, message: refusal.message, order: refusal.order ?? order });
    else show({ step: 'yes', code, order: data.redeemCode.order ?? order });
  }

  function reset() {
    if (redeeming) return;
    lookUps.current++;
    setState({ step: 'idle' });
  }

  function noteUndone({ code, title }: TillOrderFragment) {
    addResult({ outcome: 'undone', code: code ?? '', title, at: new Date(Date.now() + clockOffsetMs).toISOString() });
    reset();
  }

  return { state, redeeming, recent, lookUp, redeem, reset, noteUndone };
}
