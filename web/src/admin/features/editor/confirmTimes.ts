import { formatTime } from '../../../shared/format';
import { confirm } from '../../components/confirm';
import { instantOf } from '../../format/zoned';
import { i18n } from '../../i18n';
import type { EditedCampaignFragment } from './operations.generated';
import type { CampaignValues } from './values';

/** Asks before a published campaign gets a time that has passed, since it then ends, draws or opens at once. */
export async function confirmTimes(saved: EditedCampaignFragment, values: CampaignValues, now: number): Promise<boolean> {
  if (saved.status === 'DRAFT' || saved.status === 'ENDED') return true;
  for (const step of ['endsAt', 'drawAt', 'startsAt'] as const) {
    const [before, after] = [saved[step], instantOf(values[step], values.timeZone)];
    const applies = step !== 'drawAt' || values.allocation === 'DRAW';
    const wasAhead = before === null || Date.parse(before) > now;
    if (!applies || !wasAhead || after === null || Date.parse(after) > now) continue;
    return confirm({
      title: i18n.t(`editor.past.${step}.title`, { name: saved.name }),
      message: i18n.t(`editor.past.${step}.hint`, { time: formatTime(after, i18n.language, values.timeZone) }),
      action: i18n.t(`editor.past.${step}.action`),
      dismiss: i18n.t('editor.stay'),
      danger: true,
    });
  }
  return true;
}
