import type { OfferFragment } from '../operations.generated';
import { isSoldOut } from '../phase';
import { useShop } from '../shopContext';
import { isFree, useFormats, useTexts } from '../texts';
import { AcceptedAt } from './AcceptedAt';
import { Photo } from './Photo';
import { Validity } from './Validity';
import { VoucherAction } from './VoucherAction';

const LOW_STOCK_SHARE = 0.2;

export function VoucherCard({ voucher }: { voucher: OfferFragment }) {
  const t = useTexts();
  const formats = useFormats();
  const left = isSoldOut(voucher) ? 0 : voucher.remaining;
  const share = left / Math.max(voucher.stock, 1);
  // A shared limit may be below the voucher's own.
  const shared = useShop().wallet.allowances[voucher.id]?.filter(({ scope }) => scope !== 'SERIES_DAY') ?? [];
  const perPerson = Math.min(voucher.perBuyerLimit, ...shared.map(({ limit }) => limit));

  return (
    <article className="card" aria-labelledby={`voucher-${voucher.id}`}>
      <Photo of={voucher} lazy />
      <div className="card-top">
        {voucher.merchant && <p className="eyebrow">{voucher.merchant.name}</p>}
        <h3 id={`voucher-${voucher.id}`}>{voucher.title}</h3>
        {voucher.description && <p className="description">{voucher.description}</p>}
        <p className="price">
          <b>{isFree(voucher.price) ? t('offers.free') : formats.money(voucher.price)}</b>{' '}
          {voucher.faceValue && <span className="worth">{t('offers.worth', { amount: formats.money(voucher.faceValue) })}</span>}
        </p>
        <Validity of={voucher} />
        <AcceptedAt voucher={voucher} />
      </div>
      <div className="card-stub">
        <div className="stock" data-low={share <= LOW_STOCK_SHARE}>
          <p>
            <b>{t('offers.left', { left, stock: voucher.stock })}</b>
            <span>{t('offers.limit', { limit: perPerson })}</span>
          </p>
          <div className="meter" aria-hidden>
            <div style={{ width: `${left > 0 ? Math.max(share * 100, 2) : 0}%` }} />
          </div>
        </div>
        <VoucherAction voucher={voucher} />
      </div>
    </article>
  );
}
