import { Text } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useTranslation } from 'react-i18next';
import { useNavigate } from 'react-router';
import { useAction } from '../../api/useAction';
import { instantOf, nextHour, timeProblem, toWallTime } from '../../format/zoned';
import { DialogForm } from '../FormDialog';
import { TimeField } from '../TimeField';
import { DuplicateCampaignDocument, type CampaignHeadFragment } from './operations.generated';

function suggestStart({ startsAt, timeZone }: CampaignHeadFragment) {
  return Date.parse(startsAt) > Date.now() ? toWallTime(startsAt, timeZone) : nextHour(timeZone, 1);
}

/** Asks when the copy starts, makes it and opens it in the editor. */
export function DuplicateForm({ campaign, onClose }: { campaign: CampaignHeadFragment; onClose: () => void }) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const [duplicate, busy] = useAction(DuplicateCampaignDocument);
  const zone = campaign.timeZone;
  const form = useForm({ initialValues: { startsAt: suggestStart(campaign) } });
  const submit = form.onSubmit(async ({ startsAt }) => {
    const problem = timeProblem(startsAt, zone, true);
    if (problem) return form.setFieldError('startsAt', t(problem));
    const variables = { id: campaign.id, startsAt: instantOf(startsAt, zone) };
    const made = await duplicate(variables, { form, success: t('campaign.duplicated'), refetch: false });
    if (made?.campaign) await navigate(`/campaigns/${made.campaign.id}/edit`);
  });
  return (
    <DialogForm action={t('campaign.duplicate')} busy={busy} onSubmit={submit} onCancel={onClose}>
      <Text size="sm">{t('campaign.duplicateHint')}</Text>
      <TimeField
        label={t('campaign.copyStarts')}
        description={zone}
        zone={zone}
        value={form.values.startsAt}
        error={form.errors.startsAt}
        onChange={(value) => form.setFieldValue('startsAt', value)}
      />
    </DialogForm>
  );
}
