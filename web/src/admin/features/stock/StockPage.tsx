import { Text } from '@mantine/core';
import { Ticket } from 'lucide-react';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { useSearchParams } from 'react-router';
import { useSession } from '../../api/session';
import { usePolling } from '../../api/usePolling';
import { useQuery } from '../../api/useQuery';
import { CampaignFrame } from '../../components/campaign/CampaignFrame';
import { SoldBar } from '../../components/campaign/SoldBar';
import { DataTable } from '../../components/DataTable';
import { Empty } from '../../components/Empty';
import { ImportDialog } from '../../components/files/ImportDialog';
import { FormDialog } from '../../components/FormDialog';
import { QueryView } from '../../components/QueryView';
import { RowActions } from '../../components/RowActions';
import { Section } from '../../components/Section';
import { StatusBadge } from '../../components/StatusBadge';
import { ExtendDialog } from '../../components/terms/ExtendDialog';
import { useFormat } from '../../format/useFormat';
import { AdjustForm } from './AdjustForm';
import { StockDocument, type StockRowFragment } from './operations.generated';
import { UnsoldCodes } from './UnsoldCodes';

const REFRESH_MS = 2000;

function Name({ title, merchant, codeSource }: StockRowFragment) {
  const { t } = useTranslation();
  return (
    <>
      <Text size="sm" fw={600}>
        {title}
      </Text>
      <Text size="xs" c="dimmed">
        {[merchant?.name, t(`stock.codes.${codeSource}`)].filter(Boolean).join(' · ')}
      </Text>
    </>
  );
}

const mayLapse = ({ counts, validUntil, validDays }: StockRowFragment) =>
  counts.pending + counts.confirmed > 0 && (validUntil !== null || validDays !== null);

function StockTable({ vouchers, ended, timeZone }: { vouchers: readonly StockRowFragment[]; ended: boolean; timeZone: string }) {
  const { may } = useSession();
  const [, setParams] = useSearchParams();
  const { t } = useTranslation();
  const format = useFormat();
  const [dialog, setDialog] = useState<{ kind: 'adjust' | 'import' | 'extend'; id: string } | null>(null);
  const chosen = vouchers.find(({ id }) => id === dialog?.id);
  const close = () => setDialog(null);
  const actions = (voucher: StockRowFragment) => {
    const { id, title, codeSource, remaining, counts } = voucher;
    const imported = codeSource === 'IMPORTED';
    const adjust = () => setDialog({ kind: 'adjust', id });
    return (
      <RowActions
        subject={title}
        actions={[
          !ended && imported && { label: t('stock.import'), run: () => setDialog({ kind: 'import', id }) },
          !ended && imported && remaining > 0 && { label: t('stock.withdraw'), run: adjust },
          imported && remaining + counts.pending > 0 && { label: t('stock.unsold'), run: () => setParams({ unsold: id }) },
          !ended && !imported && { label: t('stock.adjust'), run: adjust },
          mayLapse(voucher) && { label: t('terms.extend'), run: () => setDialog({ kind: 'extend', id }) },
        ]}
      />
    );
  };
  const hasActions = may('MANAGER') && (!ended || vouchers.some((one) => one.codeSource === 'IMPORTED' || mayLapse(one)));
  if (vouchers.length === 0) return <Empty icon={Ticket} title={t('stock.empty')} hint={t('stock.emptyHint')} />;
  return (
    <>
      <DataTable
        label={t('campaign.vouchers')}
        rows={vouchers}
        rowKey={({ id }) => id}
        columns={[
          { header: t('stock.voucher'), primary: true, cell: (voucher) => <Name {...voucher} /> },
          { header: t('common.status'), cell: ({ status }) => <StatusBadge status={status} /> },
          { header: t('stock.price'), numeric: true, cell: ({ price }) => format.price(price) },
          { header: t('stock.left'), numeric: true, cell: ({ remaining }) => format.number(remaining) },
          { header: t('stock.sold'), cell: (voucher) => <SoldBar of={[voucher]} /> },
          hasActions && { header: t('common.actions'), actions: true, cell: actions },
        ]}
      />
      <FormDialog title={t('stock.adjustTitle', { title: chosen?.title })} onClose={close}>
        {chosen && dialog?.kind === 'adjust' && <AdjustForm voucher={chosen} onClose={close} />}
      </FormDialog>
      <ExtendDialog
        target={chosen && dialog?.kind === 'extend' ? { voucherId: chosen.id, title: chosen.title, timeZone } : null}
        onClose={close}
      />
      {chosen && dialog?.kind === 'import' && (
        <ImportDialog kind="codes" id={chosen.id} title={t('stock.importTitle', { title: chosen.title })} onClose={close} />
      )}
    </>
  );
}

function Stock({ id, ended }: { id: string; ended: boolean }) {
  const { may } = useSession();
  const query = useQuery({ query: StockDocument, variables: { id } });
  usePolling(query, REFRESH_MS);
  const [params] = useSearchParams();
  const listed = query[0].data?.campaign?.vouchers.find((voucher) => voucher.id === params.get('unsold'));
  if (listed && may('MANAGER')) return <UnsoldCodes voucher={listed} ended={ended} />;
  return (
    <Section flush>
      <QueryView query={query}>
        {({ campaign }) => (
          <StockTable vouchers={campaign?.vouchers ?? []} ended={ended} timeZone={campaign?.timeZone ?? 'UTC'} />
        )}
      </QueryView>
    </Section>
  );
}

/** A campaign's vouchers, and the ways to change their stock. */
export default function StockPage() {
  return <CampaignFrame>{({ id, status }) => <Stock id={id} ended={status === 'ENDED'} />}</CampaignFrame>;
}
