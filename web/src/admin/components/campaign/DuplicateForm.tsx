import { Text, TextInput } from '@mantine/core';
import { isNotEmpty, matches, useForm } from '@mantine/form';
import { useTranslation } from 'react-i18next';
import { useNavigate } from 'react-router';
import { useAction } from '../../api/useAction';
import { useQuery } from '../../api/useQuery';
import { instantOf, nextWeekly, timeProblem } from '../../format/zoned';
import { DialogForm } from '../FormDialog';
import { QueryView } from '../QueryView';
import { TimeField } from '../TimeField';
import {
  DuplicateCampaignDocument,
  StocksToCopyDocument,
  type CampaignHeadFragment,
  type StockToCopyFragment,
} from './operations.generated';

interface Props {
  campaign: CampaignHeadFragment;
  onClose: () => void;
}

function Fields({ campaign, vouchers, onClose }: Props & { vouchers: readonly StockToCopyFragment[] }) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const [duplicate, busy] = useAction(DuplicateCampaignDocument);
  const zone = campaign.timeZone;
  const form = useForm({
    initialValues: {
      name: t('campaign.copyName', { name: campaign.name }),
      startsAt: nextWeekly(campaign.startsAt, zone),
      // Imported codes are not copied, and they are all the stock that such a voucher has.
      copies: vouchers
        .filter(({ codeSource }) => codeSource === 'GENERATED')
        .map((original) => ({ original, units: String(original.initialStock) })),
    },
    validate: { name: isNotEmpty(t('common.required')), copies: { units: matches(/^\s*\d{1,9}\s*$/, t('common.wholeNumber')) } },
  });
  const submit = form.onSubmit(async ({ name, startsAt, copies }) => {
    const problem = timeProblem(startsAt, zone, true);
    if (problem) return form.setFieldError('startsAt', t(problem));
    const stocks = copies.map(({ original, units }) => ({ voucherId: original.id, stock: Number(units) }));
    const variables = { id: campaign.id, name, startsAt: instantOf(startsAt, zone), stocks };
    const made = await duplicate(variables, { form, success: t('campaign.duplicated'), refetch: false });
    if (made?.campaign) await navigate(`/campaigns/${made.campaign.id}/edit`);
  });
  return (
    <DialogForm action={t('campaign.duplicate')} busy={busy} onSubmit={submit} onCancel={onClose}>
      <Text size="sm">{t('campaign.duplicateHint')}</Text>
      <TextInput label={t('common.name')} {...form.getInputProps('name')} />
      <TimeField
        label={t('campaign.copyStarts')}
        description={zone}
        zone={zone}
        value={form.values.startsAt}
        error={form.errors.startsAt}
        onChange={(value) => form.setFieldValue('startsAt', value)}
      />
      {form.values.copies.map(({ original: { id, title, stock, initialStock } }, index) => (
        <TextInput
          key={id}
          label={t('campaign.copyStock', { title })}
          description={stock !== initialStock && t('campaign.copyStockHint', { initialStock, stock })}
          inputMode="numeric"
          {...form.getInputProps(`copies.${index}.units`)}
        />
      ))}
    </DialogForm>
  );
}

/** Asks for the copy's name, start and stock, makes it and opens it in the editor. */
export function DuplicateForm(props: Props) {
  const query = useQuery({ query: StocksToCopyDocument, variables: { id: props.campaign.id } });
  return <QueryView query={query}>{({ campaign }) => <Fields {...props} vouchers={campaign?.vouchers ?? []} />}</QueryView>;
}
