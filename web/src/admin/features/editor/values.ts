import type { UseFormReturnType } from '@mantine/form';
import { randomKey } from '../../api/randomKey';
import type { Allocation, CodeSource } from '../../../shared/schema.generated';
import type { ChosenPicture } from '../../components/pictures/PictureField';
import { deviceZone, nextHour, timeProblem, toWallTime, type WallTime } from '../../format/zoned';
import type { EditedCampaignFragment, EditedVoucherFragment } from './operations.generated';
import { hoursProblem, termsValues, type TermsValues } from './terms';
import { namesZone } from '../../format/zones';

/** Marks a group among the places where a voucher can be redeemed. */
export const GROUP = 'group:';

/** The units in which a hold is entered, in seconds, largest first. */
export const HOLD_UNITS = { day: 86_400, hour: 3600, minute: 60, second: 1 };

/** One voucher in the form. Numbers are held as they were typed. */
export interface VoucherValues extends TermsValues {
  key: string;
  /** The voucher as it was loaded. A new one has none. */
  saved?: EditedVoucherFragment;
  title: string;
  picture: ChosenPicture;
  description: string;
  /** A merchant's ID, or GROUP and a group's. */
  merchantId: string;
  price: string;
  faceValue: string;
  currency: string;
  /** Only where the API gave the face value another currency than the price. */
  faceCurrency?: string;
  codeSource: CodeSource;
  stock: string;
  perBuyerLimit: string;
  hold: string;
  holdUnit: keyof typeof HOLD_UNITS;
  validFrom: WallTime;
  validUntil: WallTime;
}

/** The whole form. */
export interface CampaignValues {
  name: string;
  externalId: string;
  picture: ChosenPicture;
  description: string;
  timeZone: string;
  /** What the zone's field shows, which may not name a zone yet. */
  zoneText: string;
  startsAt: WallTime;
  endsAt: WallTime;
  allocation: Allocation;
  drawAt: WallTime;
  waitingList: boolean;
  invitedOnly: boolean;
  /** Over all vouchers. Empty for none. */
  perBuyerLimit: string;
  seriesId: string;
  checkoutUrl: string;
  vouchers: VoucherValues[];
}

export type EditorForm = UseFormReturnType<CampaignValues>;

/** A blank voucher. */
export function newVoucher(currency: string): VoucherValues {
  return {
    key: randomKey(),
    title: '',
    picture: null,
    description: '',
    merchantId: '',
    price: '',
    faceValue: '',
    currency,
    codeSource: 'GENERATED',
    stock: '',
    perBuyerLimit: '1',
    hold: '15',
    holdUnit: 'minute',
    validFrom: { local: '' },
    validUntil: { local: '' },
    ...termsValues(),
  };
}

/** A campaign of one day from the next full hour, with one blank voucher. */
export function newCampaign(currency: string): CampaignValues {
  const timeZone = deviceZone();
  return {
    name: '',
    externalId: '',
    picture: null,
    description: '',
    timeZone,
    zoneText: timeZone,
    startsAt: nextHour(timeZone),
    endsAt: nextHour(timeZone, 1),
    allocation: 'FIRST_COME',
    drawAt: { local: '' },
    waitingList: false,
    invitedOnly: false,
    perBuyerLimit: '',
    seriesId: '',
    checkoutUrl: '',
    vouchers: [newVoucher(currency)],
  };
}

function voucherValues(saved: EditedVoucherFragment, zone: string): VoucherValues {
  const { price, faceValue, holdSeconds } = saved;
  const holdUnit = (['day', 'hour', 'minute'] as const).find((unit) => holdSeconds % HOLD_UNITS[unit] === 0) ?? 'second';
  return {
    key: saved.id,
    saved,
    title: saved.title,
    picture: saved.picture,
    description: saved.description,
    merchantId: saved.merchantGroup ? GROUP + saved.merchantGroup.id : (saved.merchant?.id ?? ''),
    price: price.amount,
    faceValue: faceValue?.amount ?? '',
    currency: price.currency,
    faceCurrency: faceValue?.currency === price.currency ? undefined : faceValue?.currency,
    codeSource: saved.codeSource,
    stock: String(saved.stock),
    perBuyerLimit: String(saved.perBuyerLimit),
    hold: String(holdSeconds / HOLD_UNITS[holdUnit]),
    holdUnit,
    validFrom: toWallTime(saved.validFrom, zone),
    validUntil: toWallTime(saved.validUntil, zone),
    ...termsValues(saved),
  };
}

/** The form for a stored campaign. */
export function campaignValues(saved: EditedCampaignFragment): CampaignValues {
  const { name, description, timeZone, allocation, waitingList, invitedOnly } = saved;
  return {
    name,
    externalId: saved.externalId ?? '',
    picture: saved.picture,
    description,
    timeZone,
    zoneText: timeZone,
    startsAt: toWallTime(saved.startsAt, timeZone),
    endsAt: toWallTime(saved.endsAt, timeZone),
    allocation,
    drawAt: toWallTime(saved.drawAt, timeZone),
    waitingList,
    invitedOnly,
    perBuyerLimit: String(saved.perBuyerLimit ?? ''),
    seriesId: saved.seriesId ?? '',
    checkoutUrl: saved.checkoutUrl ?? '',
    vouchers: saved.vouchers.map((voucher) => voucherValues(voucher, timeZone)),
  };
}

/** The form in another zone. Saved times keep their instant, and typed ones their digits. */
export function inZone(values: CampaignValues, timeZone: string): CampaignValues {
  const move = (time: WallTime) => (time.saved ? toWallTime(time.saved, timeZone) : { ...time, choice: undefined });
  return {
    ...values,
    timeZone,
    startsAt: move(values.startsAt),
    endsAt: move(values.endsAt),
    drawAt: move(values.drawAt),
    vouchers: values.vouchers.map((one) => ({ ...one, validFrom: move(one.validFrom), validUntil: move(one.validUntil) })),
  };
}

/** Writes an amount with its currency's places. It never rounds: too many places are left for the server to refuse. */
export function padAmount(amount: string, currency: string): string {
  const [, whole, fraction = ''] = /^(\d+)(?:\.(\d*?)0*)?$/.exec(amount.trim()) ?? [];
  const places = new Intl.NumberFormat('en', { style: 'currency', currency }).resolvedOptions().maximumFractionDigits ?? 0;
  if (!whole || fraction.length > places) return amount;
  return places === 0 ? whole : `${whole}.${fraction.padEnd(places, '0')}`;
}

const MAX_INT = 2 ** 31 - 1;

/** What keeps the form from being sent, as message keys by field. Every other rule is the server's. */
export function findProblems(values: CampaignValues): Record<string, string> {
  const zone = values.timeZone;
  const filled = (text: string) => (text.trim() ? null : 'common.required');
  const whole = (text: string, scale = 1) => {
    if (!/^\d+$/.test(text.trim())) return filled(text) ?? 'common.wholeNumber';
    return Number(text) * scale > MAX_INT ? 'common.tooLarge' : null;
  };
  const problems: [string, string | null][] = Object.entries({
    name: filled(values.name),
    perBuyerLimit: values.perBuyerLimit.trim() ? whole(values.perBuyerLimit) : null,
    timeZone: namesZone(values.zoneText, zone) ? null : 'editor.unknownZone',
    startsAt: timeProblem(values.startsAt, zone, true),
    endsAt: timeProblem(values.endsAt, zone, true),
    drawAt: values.allocation === 'DRAW' ? timeProblem(values.drawAt, zone, true) : null,
  });
  values.vouchers.forEach((voucher, index) => {
    const found = {
      title: filled(voucher.title),
      price: filled(voucher.price),
      stock: voucher.codeSource === 'GENERATED' ? whole(voucher.stock) : null,
      perBuyerLimit: whole(voucher.perBuyerLimit),
      hold: whole(voucher.hold, HOLD_UNITS[voucher.holdUnit]),
      validFrom: timeProblem(voucher.validFrom, zone, false),
      validUntil: timeProblem(voucher.validUntil, zone, false),
      validDays: voucher.validDays.trim() ? whole(voucher.validDays) : null,
      hours: hoursProblem(voucher.hours),
    };
    for (const [name, problem] of Object.entries(found)) problems.push([`vouchers.${index}.${name}`, problem]);
  });
  return Object.fromEntries(problems.filter((entry): entry is [string, string] => entry[1] !== null));
}
