import { timeLeft } from '../clock';
import type { SaleCampaignFragment } from '../operations.generated';
import { windowOf, type Phase } from '../phase';
import { useFormats, useTexts, type TextKey } from '../texts';
import { Photo } from './Photo';

interface Props {
  campaign: SaleCampaignFragment;
  phase: Phase;
  now: number;
}

/** The next instant worth counting down to. */
function nextDeadline({ campaign, phase }: Props): [TextKey, string] | null {
  const { startsAt, endsAt } = windowOf(campaign);
  if (phase === 'upcoming') return ['countdown.opens', startsAt];
  if (phase === 'entering' && campaign.drawAt) return ['countdown.draw', campaign.drawAt];
  if (phase === 'selling') return ['countdown.ends', endsAt];
  return null;
}

export function Hero(props: Props) {
  const { campaign, phase, now } = props;
  const t = useTexts();
  const deadline = nextDeadline(props);
  return (
    <div className="hero-body">
      <Photo of={campaign} />
      <div>
        <p className="badges">
          <span className="badge" data-phase={phase} role="status">
            {t(`phase.${phase}`)}
          </span>
          {campaign.invitedOnly && <span className="badge">{t('page.invitedOnly')}</span>}
        </p>
        <h1>{campaign.name}</h1>
        {campaign.description && <p className="lede">{campaign.description}</p>}
      </div>
      {deadline && <Countdown label={t(deadline[0])} until={deadline[1]} now={now} />}
    </div>
  );
}

function Countdown({ label, until, now }: { label: string; until: string; now: number }) {
  const t = useTexts();
  const formats = useFormats();
  const left = timeLeft(until, now);
  const units = (['days', 'hours', 'minutes', 'seconds'] as const).slice(left.days > 0 ? 0 : 1);
  return (
    <div className="countdown" role="timer" aria-label={label}>
      <p className="countdown-label">{label}</p>
      <div className="tiles">
        {units.map((unit) => (
          <div className="tile" key={unit}>
            <b>{String(left[unit]).padStart(2, '0')}</b> <span>{t(`countdown.${unit}`)}</span>
          </div>
        ))}
      </div>
      <time dateTime={until}>{formats.time(until)}</time>
    </div>
  );
}
