import { useTranslation } from 'react-i18next';
import { useServerNow } from '../../api/session';
import { useFormat } from '../../format/useFormat';
import type { CampaignHeadFragment } from './operations.generated';

/** The time to a campaign's next step, on the server's clock. A draft or an ended campaign has none. */
export function Countdown({ campaign: { status, startsAt, drawAt, endsAt } }: { campaign: CampaignHeadFragment }) {
  const { t } = useTranslation();
  const format = useFormat();
  const now = useServerNow();
  if (status === 'DRAFT' || status === 'ENDED') return null;
  const next = Object.entries({ startsAt, drawAt, endsAt })
    .map(([step, at]) => ({ step, seconds: at ? Math.ceil((Date.parse(at) - now) / 1000) : 0 }))
    .find(({ seconds }) => seconds > 0);
  if (!next) return null;
  return <span className="figure nowrap">{t(`campaign.until.${next.step}`, { time: format.duration(next.seconds) })}</span>;
}
