import { useState } from 'react';
import type { Merchant } from '../../shared/schema.generated';
import { searchMerchants } from '../../shared/merchants';
import { requestPublic } from '../api';
import { AcceptedAtDocument, type OfferFragment } from '../operations.generated';
import { useTexts } from '../texts';
import '../styles/merchants.css';

/** More than this are found by searching, not by scrolling. */
const MOST_LISTED = 20;

type Place = Pick<Merchant, 'name' | 'address' | 'phone'>;
type Accepted = Pick<OfferFragment, 'id' | 'merchant' | 'merchantGroup'>;

function Contact({ address, phone }: Place) {
  if (!address && !phone) return null;
  return (
    <p className="small">
      {address}
      {address && phone && ' · '}
      {phone && <a href={`tel:${/^[\d\s()+.-]*/.exec(phone)?.[0].replace(/[^\d+]/g, '')}`}>{phone}</a>}
    </p>
  );
}

function Search({ merchants }: { merchants: readonly Place[] }) {
  const t = useTexts();
  const [search, setSearch] = useState('');
  const found = searchMerchants(merchants, search);
  return (
    <>
      <input
        type="search"
        aria-label={t('where.search')}
        placeholder={t('where.search')}
        value={search}
        onChange={({ currentTarget }) => setSearch(currentTarget.value)}
      />
      <p className="small" role="status">
        {t(found.length > MOST_LISTED ? 'where.some' : 'where.count', { total: found.length, shown: MOST_LISTED })}
      </p>
      <ul>
        {found.slice(0, MOST_LISTED).map((merchant) => (
          <li key={merchant.name}>
            {merchant.name}
            <Contact {...merchant} />
          </li>
        ))}
      </ul>
    </>
  );
}

/** Where a voucher is accepted. A group's merchants are fetched only when the buyer asks to see them. */
export function AcceptedAt({ voucher: { id, merchant, merchantGroup } }: { voucher: Accepted }) {
  const t = useTexts();
  const [list, setList] = useState<readonly Place[] | 'loading' | 'failed'>();
  if (!merchantGroup) return merchant && <Contact {...merchant} />;

  async function load() {
    setList('loading');
    const answer = await requestPublic(AcceptedAtDocument, { id }).catch(() => null);
    setList(answer ? (answer.voucher?.merchantGroup?.merchants ?? []) : 'failed');
  }

  return (
    <details className="accepted-at" onToggle={({ currentTarget }) => currentTarget.open && !list && void load()}>
      <summary>{t('where.title', { group: merchantGroup.name })}</summary>
      {list === 'loading' && <p className="small">{t('where.loading')}</p>}
      {list === 'failed' && (
        <button type="button" onClick={() => void load()}>
          {t('where.retry')}
        </button>
      )}
      {typeof list === 'object' && <Search merchants={list} />}
    </details>
  );
}
