import { useEffect, useState } from 'react';
import type { SaleCampaignFragment } from '../operations.generated';
import { ShopContext } from '../shopContext';
import { useTexts } from '../texts';
import { useWallet } from '../useWallet';
import { Frame } from './Frame';
import { Hero } from './Hero';
import { VoucherCard } from './VoucherCard';

const ignore = () => undefined;

/** The sale page in the editor's frame. It draws the unsaved campaign that the editor posts to it. */
export function PreviewPage() {
  const [campaign, setCampaign] = useState<SaleCampaignFragment>();
  useEffect(() => {
    const take = ({ origin, source, data }: MessageEvent<{ campaign?: SaleCampaignFragment } | null>) => {
      if (origin === location.origin && source === parent && data?.campaign) setCampaign(data.campaign);
    };
    addEventListener('message', take);
    parent.postMessage('ready', location.origin);
    return () => removeEventListener('message', take);
  }, []);
  return campaign ? <AtOpening campaign={campaign} /> : null;
}

function AtOpening({ campaign }: { campaign: SaleCampaignFragment }) {
  const t = useTexts();
  const phase = campaign.allocation === 'DRAW' ? 'entering' : 'selling';
  const now = Date.parse(campaign.startsAt);
  const wallet = useWallet(campaign, phase, undefined, ignore);
  const buyer = { id: '', token: '' };
  return (
    <ShopContext value={{ campaign, phase, now, buyer, wallet, onFailure: ignore, onBought: ignore }}>
      <div inert>
        <Frame hero={<Hero campaign={campaign} phase={phase} now={now} />}>
          <section>
            <h2>{t('offers.title')}</h2>
            <div className="cards">
              {campaign.vouchers.map((voucher) => (
                <VoucherCard key={voucher.id} voucher={voucher} />
              ))}
            </div>
          </section>
        </Frame>
      </div>
    </ShopContext>
  );
}
