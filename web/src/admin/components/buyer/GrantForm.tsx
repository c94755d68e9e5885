import { NativeSelect, Text } from '@mantine/core';
import { isNotEmpty, useForm } from '@mantine/form';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { describeError, useAction } from '../../api/useAction';
import { useQuery } from '../../api/useQuery';
import { DialogForm } from '../FormDialog';
import { SearchField } from '../SearchField';
import { GrantCampaignsDocument, GrantVoucherDocument, GrantVouchersDocument } from './operations.generated';

/** The voucher that the form starts with. */
export interface GrantChoice {
  campaignId: string;
  voucherId: string;
}

interface Props {
  buyerId: string;
  suggested?: GrantChoice;
  onClose: () => void;
}

/** Chooses a voucher, and gives it to a buyer. */
export function GrantForm({ buyerId, suggested, onClose }: Props) {
  const { t } = useTranslation();
  const [grant, busy] = useAction(GrantVoucherDocument);
  const required = isNotEmpty(t('buyer.chooseOne'));
  const form = useForm({
    initialValues: suggested ?? { campaignId: '', voucherId: '' },
    validate: { campaignId: required, voucherId: required },
  });
  const { campaignId } = form.values;
  const [search, setSearch] = useState('');
  const [listed] = useQuery({ query: GrantCampaignsDocument, variables: { search: search || null } });
  const [read] = useQuery({ query: GrantVouchersDocument, variables: { campaignId }, pause: !campaignId });
  const chosen = read.data?.campaign?.id === campaignId ? read.data.campaign : undefined;
  const found = listed.data?.campaigns.nodes ?? [];
  const campaigns = chosen && !found.some(({ id }) => id === chosen.id) ? [chosen, ...found] : found;
  const prompt = { value: '', label: t('buyer.choose') };

  const submit = form.onSubmit(async ({ voucherId }) => {
    if (await grant({ voucherId, buyerId }, { form, success: t('buyer.granted') })) onClose();
  });

  return (
    <DialogForm action={t('buyer.grantAction')} busy={busy} onSubmit={submit} onCancel={onClose}>
      <Text size="sm">{t('buyer.grantHint')}</Text>
      {(search || listed.data?.campaigns.pageInfo.hasNextPage) && (
        <div>
          <SearchField label={t('buyer.searchCampaigns')} value={search} onSearch={setSearch} />
        </div>
      )}
      <NativeSelect
        label={t('buyer.campaign')}
        data-autofocus
        data={[prompt, ...campaigns.map(({ id, name }) => ({ value: id, label: name }))]}
        value={campaignId}
        error={listed.error ? describeError(listed.error) : form.errors.campaignId}
        onChange={({ currentTarget }) => form.setValues({ campaignId: currentTarget.value, voucherId: '' })}
      />
      <NativeSelect
        label={t('buyer.voucher')}
        data={[
          prompt,
          ...(chosen?.vouchers ?? []).map(({ id, title, remaining }) => ({
            value: id,
            label: t('buyer.voucherChoice', { title, remaining }),
          })),
        ]}
        {...form.getInputProps('voucherId')}
        error={read.error ? describeError(read.error) : form.errors.voucherId}
      />
    </DialogForm>
  );
}
