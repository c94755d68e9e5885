import { Button } from '@mantine/core';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { ExtendDialog } from '../../components/terms/ExtendDialog';
import type { OrderDetailsFragment } from './operations.generated';

/** Offers a later end of validity to an unused order that has one. */
export function ExtendButton({ order: { id, title, status, validUntil, voucher } }: { order: OrderDetailsFragment }) {
  const { t } = useTranslation();
  const [open, setOpen] = useState(false);
  const target = { orderId: id, title, validUntil, timeZone: voucher.campaign.timeZone };
  return (
    <>
      {status === 'CONFIRMED' && validUntil && (
        <Button variant="default" onClick={() => setOpen(true)}>
          {t('terms.extend')}
        </Button>
      )}
      <ExtendDialog target={open ? target : null} onClose={() => setOpen(false)} />
    </>
  );
}
