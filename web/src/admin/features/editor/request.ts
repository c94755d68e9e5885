import type { CampaignInput, VoucherInput } from '../../../shared/schema.generated';
import { changed } from '../../components/changed';
import { instantOf } from '../../format/zoned';
import type { UpdateCampaignMutationVariables } from './operations.generated';
import { termsInput } from './terms';
import { GROUP, HOLD_UNITS, type CampaignValues, type VoucherValues } from './values';

/** A stored campaign as the form held it before any edit. */
export interface Baseline {
  id: string;
  version: number;
  values: CampaignValues;
}

/** Everything about a campaign that can be edited, but for its vouchers. */
export function campaignTerms(values: CampaignValues) {
  const { name, description, timeZone, allocation, waitingList, invitedOnly } = values;
  return {
    name,
    externalId: values.externalId.trim() || null,
    pictureId: values.picture?.id ?? null,
    description,
    timeZone,
    startsAt: instantOf(values.startsAt, timeZone) ?? '',
    endsAt: instantOf(values.endsAt, timeZone) ?? '',
    allocation,
    drawAt: allocation === 'DRAW' ? instantOf(values.drawAt, timeZone) : null,
    waitingList,
    invitedOnly,
    perBuyerLimit: values.perBuyerLimit.trim() ? Number(values.perBuyerLimit) : null,
    seriesId: values.seriesId || null,
    checkoutUrl: values.checkoutUrl.trim() || null,
  };
}

/** Everything about a voucher that can be edited. Stock is not among it, so a form left open cannot undo sales. */
export function voucherTerms(voucher: VoucherValues, zone: string) {
  const { title, description, currency, faceCurrency = currency } = voucher;
  const faceValue = voucher.faceValue.trim();
  return {
    title,
    pictureId: voucher.picture?.id ?? null,
    description,
    merchantId: (!voucher.merchantId.startsWith(GROUP) && voucher.merchantId) || null,
    merchantGroupId: voucher.merchantId.startsWith(GROUP) ? voucher.merchantId.slice(GROUP.length) : null,
    price: { amount: voucher.price.trim(), currency },
    faceValue: faceValue ? { amount: faceValue, currency: faceCurrency } : null,
    perBuyerLimit: Number(voucher.perBuyerLimit),
    holdSeconds: Number(voucher.hold) * HOLD_UNITS[voucher.holdUnit],
    validFrom: instantOf(voucher.validFrom, zone),
    validUntil: instantOf(voucher.validUntil, zone),
    ...termsInput(voucher, faceCurrency, voucher.codeSource === 'IMPORTED'),
  };
}

function voucherInput(voucher: VoucherValues, zone: string): VoucherInput {
  const { codeSource } = voucher;
  return { ...voucherTerms(voucher, zone), codeSource, stock: codeSource === 'IMPORTED' ? 0 : Number(voucher.stock) };
}

/** The argument that creates the campaign in the form. */
export function createInput(values: CampaignValues): CampaignInput {
  return { ...campaignTerms(values), vouchers: values.vouchers.map((voucher) => voucherInput(voucher, values.timeZone)) };
}

/** The arguments that save what was edited, and nothing else. With `overwrite`, whatever has been saved since. */
export function updateVariables({ id, version, values: before }: Baseline, values: CampaignValues, overwrite: boolean) {
  const zone = values.timeZone;
  const kept = new Map(values.vouchers.map((voucher) => [voucher.key, voucher]));
  const update = before.vouchers.flatMap((old) => {
    const now = kept.get(old.key);
    const changes = now ? changed(voucherTerms(old, before.timeZone), voucherTerms(now, zone)) : {};
    return Object.keys(changes).length > 0 ? [{ id: old.key, changes, ifVersion: overwrite ? null : old.saved?.version }] : [];
  });
  return {
    id,
    ifVersion: overwrite ? null : version,
    changes: changed(campaignTerms(before), campaignTerms(values)),
    vouchers: {
      create: values.vouchers.filter((voucher) => !voucher.saved).map((voucher) => voucherInput(voucher, zone)),
      update,
      delete: before.vouchers.map(({ key }) => key).filter((key) => !kept.has(key)),
    },
  } satisfies UpdateCampaignMutationVariables;
}

const CAMPAIGN_FIELDS = [
  'name',
  'externalId',
  'description',
  'timeZone',
  'startsAt',
  'endsAt',
  'allocation',
  'drawAt',
  'perBuyerLimit',
  'seriesId',
  'checkoutUrl',
];

/** The form's field for a refusal's path, or null if it has none. `updated` has the IDs in `vouchers.update`, in order. */
export function fieldOf(path: readonly string[], values: CampaignValues, updated: readonly string[]): string | null {
  const [first = '', ...rest] = path.filter((part) => part !== 'input' && part !== 'changes');
  if (first !== 'vouchers') return CAMPAIGN_FIELDS.includes(first) ? first : null;
  const [list = '', position, name = '', part] = /^\d+$/.test(rest[0] ?? '') ? ['create', ...rest] : rest;
  const created = values.vouchers.filter(({ saved }) => !saved).map(({ key }) => key);
  const key = { create: created, update: updated }[list]?.[Number(position)];
  const index = values.vouchers.findIndex((voucher) => voucher.key === key);
  const field = part === 'currency' ? part : name === 'holdSeconds' ? 'hold' : name;
  return field in (values.vouchers[index] ?? {}) ? `vouchers.${index}.${field}` : null;
}
