import { createRequest, type AnyVariables, type TypedDocumentNode } from 'urql';
import { randomKey } from './randomKey';

/** After this long, the same change is taken to be meant a second time. */
const REPEAT_WITHIN_MS = 15 * 60_000;

// It outlives any component, since people close a dialog and open it again before they retry.
const unanswered = new Map<number, { idempotencyKey: string; sentAt: number }>();

/**
 * Fills in a mutation's `$idempotencyKey`, if it declares one and the caller gave none. The same variables get the same
 * key until `answered` is called, so a change whose answer was lost is made once however often it is sent.
 */
export function withIdempotencyKey<Data, Variables extends AnyVariables>(
  document: TypedDocumentNode<Data, Variables>,
  variables: Variables,
) {
  const declared = document.definitions
    .flatMap((definition) => ('variableDefinitions' in definition && definition.variableDefinitions) || [])
    .some(({ variable }) => variable.name.value === 'idempotencyKey');
  if (!declared) return { variables, answered: () => {} };
  const { key } = createRequest(document, variables);
  const earlier = unanswered.get(key);
  const idempotencyKey = earlier && Date.now() - earlier.sentAt < REPEAT_WITHIN_MS ? earlier.idempotencyKey : randomKey();
  unanswered.set(key, { idempotencyKey, sentAt: Date.now() });
  return { variables: { idempotencyKey, ...variables } as Variables, answered: () => void unanswered.delete(key) };
}
