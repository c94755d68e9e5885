import { useRef, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { randomKey } from '../../api/randomKey';
import { notifySuccess, useAction, type Refusal } from '../../api/useAction';
import { CreateCampaignDocument, UpdateCampaignDocument, type EditedCampaignFragment } from './operations.generated';
import { createInput, fieldOf, updateVariables, type Baseline } from './request';
import { campaignValues, type CampaignValues, type EditorForm, type VoucherValues } from './values';

/** One press of Save. Without a baseline it makes a draft. */
interface Attempt {
  baseline?: Baseline;
  values: CampaignValues;
  overwrite: boolean;
}

/** A refusal, and the name of the form's field that it is about, if there is one. */
export type PlacedRefusal = Refusal & { name: string | null };

/** Carries the form's `values` over to a campaign that an earlier attempt turns out to have saved. */
function continueFrom(earlier: Attempt, campaign: EditedCampaignFragment, values: CampaignValues): Attempt {
  const known = new Set(earlier.baseline?.values.vouchers.map(({ key }) => key));
  const made = campaign.vouchers.filter(({ id }) => !known.has(id));
  const added = earlier.values.vouchers.filter(({ saved }) => !saved);
  function link(voucher: VoucherValues): VoucherValues {
    // Stock and the source of codes cannot be edited. A voucher in which they differ is deleted and made again.
    const index = added.findIndex(
      ({ key, stock, codeSource }) => key === voucher.key && stock === voucher.stock && codeSource === voucher.codeSource,
    );
    const saved = campaign.vouchers.find(({ id }) => id === voucher.key) ?? made[index];
    return saved ? { ...voucher, key: saved.id, saved } : voucher;
  }
  const linked = (form: CampaignValues) => ({ ...form, vouchers: form.vouchers.map(link) });
  const baseline = { id: campaign.id, version: campaign.version, values: linked(earlier.values) };
  return { baseline, values: linked(values), overwrite: false };
}

/**
 * Saves the form. `save` gives the campaign's ID, or null after a failure. Every attempt has the same idempotency key, so
 * the server carries out at most one. If that one's answer was lost and the form has changed since, the changes follow it.
 */
export function useSave(form: EditorForm, campaign: EditedCampaignFragment | undefined) {
  const { t } = useTranslation();
  const [create, creating] = useAction(CreateCampaignDocument);
  const [update, updating] = useAction(UpdateCampaignDocument);
  // Edits are measured against what the form began with, whatever is read later.
  const [baseline, setBaseline] = useState<Baseline | undefined>(
    () => campaign && { id: campaign.id, version: campaign.version, values: campaignValues(campaign) },
  );
  const series = useRef({ idempotencyKey: randomKey(), unanswered: [] as Attempt[] });

  async function send(attempt: Attempt) {
    const { idempotencyKey, unanswered } = series.current;
    const { values } = attempt;
    const edits = attempt.baseline && updateVariables(attempt.baseline, values, attempt.overwrite);
    const updated = edits?.vouchers.update.map(({ id }) => id) ?? [];
    const refusals: PlacedRefusal[] = [];
    const options = {
      refetch: false,
      onRefused: (all: Refusal[]) =>
        refusals.push(...all.map((one) => ({ ...one, name: fieldOf(one.field ?? [], values, updated) }))),
    };
    const result = edits
      ? await update({ ...edits, idempotencyKey }, options)
      : await create({ input: createInput(values), idempotencyKey }, options);
    if (!result && refusals.length === 0 && !unanswered.includes(attempt)) unanswered.push(attempt);
    return { saved: result?.campaign, refusals };
  }

  async function sendAfterEarlier(attempt: Attempt) {
    for (const earlier of series.current.unanswered) {
      // Only the attempt that was carried out succeeds again, and it changes nothing.
      const outcome = await send(earlier);
      if (outcome.refusals.length > 0) continue;
      if (!outcome.saved) return outcome;
      const next = continueFrom(earlier, outcome.saved, attempt.values);
      series.current = { idempotencyKey: randomKey(), unanswered: [] };
      setBaseline(next.baseline);
      form.setValues(next.values);
      return send(next);
    }
  }

  async function save(overwrite: boolean, onRefused: (refusals: PlacedRefusal[]) => void): Promise<string | null> {
    const attempt = { baseline, values: form.getValues(), overwrite };
    const first = await send(attempt);
    const keyUsed = first.refusals.some(({ field }) => field?.[0] === 'idempotencyKey');
    const { saved, refusals } = (keyUsed && (await sendAfterEarlier(attempt))) || first;
    if (refusals.length > 0) onRefused(refusals);
    if (saved) notifySuccess(campaign ? t('editor.saved') : t('editor.created'));
    return saved?.id ?? null;
  }

  return [save, creating || updating] as const;
}
