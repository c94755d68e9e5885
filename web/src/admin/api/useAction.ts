import { notifications } from '@mantine/notifications';
import { useRef, useState } from 'react';
import { createRequest, useClient, type AnyVariables, type CombinedError, type TypedDocumentNode } from 'urql';
import { i18n } from '../i18n';
import { errorCode, retryAfterMs } from './client';
import { withIdempotencyKey } from './idempotency';
import type { ErrorCode } from '../../shared/schema.generated';

const FAILURE_SHOWN_MS = 10_000;
/** How long in all an action waits for a busy server before it reports the failure. */
const PATIENCE_MS = 10_000;
const SHORTEST_WAIT_MS = 250;

/** A mutation's `userErrors` entry. Select `message`, and `field` for a form. */
export interface Refusal {
  message: string;
  code?: ErrorCode;
  field?: string[] | null;
}

interface Options<Payload> {
  /** A notice to show on success. */
  success?: string;
  /** Takes the refusals, which are otherwise shown as a notice. */
  onRefused?: (refusals: Refusal[], payload: Payload) => void;
  /** Puts each refusal beside the field that the last part of its path names, if the form has it. */
  form?: { getValues(): object; setFieldError(field: string, message: string): void };
  /** False leaves the page's queries as they are. */
  refetch?: boolean;
}

/** A sentence for a request that failed as a whole. */
export function describeError(error: CombinedError): string {
  const code = errorCode(error);
  const cause = error.graphQLErrors[0]?.message;
  if (code === 'UNAUTHENTICATED' || code === 'FORBIDDEN') return i18n.t(`error.${code}`);
  return cause ?? i18n.t('error.network');
}

/** Shows a failure as a notice. */
export function notifyFailure(message: string) {
  notifications.show({ color: 'red', message, autoClose: FAILURE_SHOWN_MS, closeButtonProps: closeLabel() });
}

/** Shows a success as a notice. */
export function notifySuccess(message: string) {
  notifications.show({ color: 'teal', message, role: 'status', closeButtonProps: closeLabel() });
}

function closeLabel() {
  return { 'aria-label': i18n.t('common.close') };
}

/**
 * Runs a mutation that has one field. `run` gives its payload, or null once it has shown why there is none.
 * The page's queries are then read again. A second `run` of what is still under way does nothing, and gives null.
 * A mutation that declares `$idempotencyKey` gets one that lasts across retries.
 */
export function useAction<Data extends Record<string, { userErrors: Refusal[] }>, Variables extends AnyVariables>(
  document: TypedDocumentNode<Data, Variables>,
) {
  type Payload = Data[keyof Data];
  const client = useClient();
  const underWay = useRef(new Set<number>());
  const [busy, setBusy] = useState(false);

  async function send(given: Variables, refetch: boolean | undefined) {
    const { variables, answered } = withIdempotencyKey(document, given);
    const deadline = Date.now() + PATIENCE_MS;
    for (;;) {
      const result = await client.mutation(document, variables, { refetch });
      if (!result.error) answered();
      const waitMs = retryAfterMs(result.error);
      if (waitMs === undefined || Date.now() + waitMs > deadline) return result;
      await new Promise((resolve) => setTimeout(resolve, Math.max(waitMs, SHORTEST_WAIT_MS)));
    }
  }

  async function run(variables: Variables, options: Options<Payload> = {}): Promise<Payload | null> {
    const { key } = createRequest(document, variables);
    if (underWay.current.has(key)) return null;
    underWay.current.add(key);
    setBusy(true);
    const { data, error } = await send(variables, options.refetch);
    underWay.current.delete(key);
    setBusy(underWay.current.size > 0);

    const payload = Object.values(data ?? {})[0] as Payload | undefined;
    if (!payload) {
      notifyFailure(error ? describeError(error) : i18n.t('error.network'));
      return null;
    }
    if (payload.userErrors.length === 0) {
      if (options.success) notifySuccess(options.success);
      return payload;
    }
    if (options.onRefused) {
      options.onRefused(payload.userErrors, payload);
      return null;
    }
    for (const { field, message } of payload.userErrors) {
      const name = field?.at(-1);
      if (name && options.form && name in options.form.getValues()) options.form.setFieldError(name, message);
      else notifyFailure(message);
    }
    return null;
  }

  return [run, busy] as const;
}
