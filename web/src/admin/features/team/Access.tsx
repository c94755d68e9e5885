import { NativeSelect, Radio, Stack, Text } from '@mantine/core';
import { useTranslation } from 'react-i18next';
import type { Merchant, Role } from '../../../shared/schema.generated';
import { describeError } from '../../api/useAction';
import { useQuery } from '../../api/useQuery';
import { MerchantChoicesDocument } from './operations.generated';

const ROLES: readonly Role[] = ['OWNER', 'MANAGER', 'SHOP', 'CASHIER', 'MERCHANT', 'VIEWER'];

const hasMerchant = (role: Role) => role === 'CASHIER' || role === 'MERCHANT';

/** What an account or key may do, as a form holds it. An empty `merchantId` means every merchant. */
export interface Access {
  role: Role;
  merchantId: string;
}

/** A form's values as the API takes them. Only a cashier or merchant is tied to a merchant. */
export function asArguments<Values extends Access>(values: Values) {
  return { ...values, merchantId: (hasMerchant(values.role) && values.merchantId) || null };
}

interface AccessForm {
  values: Access;
  getInputProps(field: keyof Access): { onChange: (change: unknown) => void };
}

/** The choice of a role, and for a till of its merchant. */
export function AccessFields({ form }: { form: AccessForm }) {
  const { t } = useTranslation();
  const [{ data, error }] = useQuery({ query: MerchantChoicesDocument });
  const merchants = data?.merchants.map(({ id, name }) => ({ value: id, label: name })) ?? [];
  return (
    <>
      <Radio.Group label={t('team.role')} {...form.getInputProps('role')}>
        <Stack gap="xs" my={6}>
          {ROLES.map((role) => (
            <Radio key={role} value={role} label={t(`role.${role}`)} description={t(`team.may.${role}`)} />
          ))}
        </Stack>
      </Radio.Group>
      {hasMerchant(form.values.role) && (
        <NativeSelect
          label={t('team.merchant')}
          description={error ? describeError(error) : t('team.merchantHint')}
          data={[{ value: '', label: form.values.role === 'CASHIER' ? t('team.everyMerchant') : '' }, ...merchants]}
          disabled={!data}
          {...form.getInputProps('merchantId')}
        />
      )}
    </>
  );
}

/** A role in a table, with the merchant that it is tied to. */
export function AccessCell({ role, merchant }: { role: Role; merchant: Pick<Merchant, 'name'> | null }) {
  const { t } = useTranslation();
  return (
    <>
      <span className="nowrap">{t(`role.${role}`)}</span>
      {merchant && (
        <Text size="xs" c="dimmed">
          {merchant.name}
        </Text>
      )}
    </>
  );
}
