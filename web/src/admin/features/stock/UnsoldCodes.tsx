import { Anchor, Button, Group } from '@mantine/core';
import { Ticket } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { Link } from 'react-router';
import { notifySuccess, useAction } from '../../api/useAction';
import { useQuery } from '../../api/useQuery';
import { confirm } from '../../components/confirm';
import { DataTable } from '../../components/DataTable';
import { Empty } from '../../components/Empty';
import { ExportMenu } from '../../components/files/ExportMenu';
import { Pager } from '../../components/Pager';
import { QueryView } from '../../components/QueryView';
import { Section } from '../../components/Section';
import { usePaging } from '../../components/useUrlState';
import { AdjustStockDocument, UnsoldCodesDocument, type StockRowFragment } from './operations.generated';

/** The most codes that the server withdraws in one call. */
const MAX_WITHDRAWN = 50_000;

function FreeButton({ voucher: { id, title, remaining, counts } }: { voucher: StockRowFragment }) {
  const { t } = useTranslation();
  const [adjust, busy] = useAction(AdjustStockDocument);
  async function free() {
    const agreed = await confirm({
      title: t('stock.freeTitle', { title, count: remaining }),
      message: t('stock.freeHint'),
      warnings: [t('stock.exportFirst')],
      action: t('stock.free'),
      danger: true,
    });
    if (!agreed) return;
    for (let left = remaining; left > 0;) {
      const answer = await adjust({ id, delta: -Math.min(left, MAX_WITHDRAWN) });
      if (!answer?.voucher) return;
      left = answer.voucher.remaining;
    }
    notifySuccess(t('stock.freed'));
  }
  // An unpaid order may yet take any of the codes, so an export made now would not say which ones were freed.
  return (
    <Button variant="default" size="xs" disabled={counts.pending > 0} loading={busy} onClick={() => void free()}>
      {t('stock.free')}
    </Button>
  );
}

/** A voucher's imported codes that no order has taken, which can be freed for another voucher once the sale has ended. */
export function UnsoldCodes({ voucher, ended }: { voucher: StockRowFragment; ended: boolean }) {
  const { t } = useTranslation();
  const { id, title, remaining, counts } = voucher;
  const query = useQuery({ query: UnsoldCodesDocument, variables: { id, ...usePaging().variables } });
  const afterTheEnd = counts.pending > 0 ? t('stock.unsoldHeld', { count: counts.pending }) : t('stock.unsoldEnded');
  const actions = remaining + counts.pending > 0 && (
    <Group gap="xs">
      <ExportMenu report="codes" filter={{ voucherId: id }} size="xs" />
      {ended && <FreeButton voucher={voucher} />}
    </Group>
  );
  return (
    <>
      <Anchor component={Link} to={{ search: '' }} size="sm" underline="always">
        {t('stock.allVouchers')}
      </Anchor>
      <Section
        flush
        title={t('stock.unsoldTitle', { title })}
        description={ended ? afterTheEnd : t('stock.unsoldOnSale')}
        actions={actions}
      >
        <QueryView query={query}>
          {({ unsoldCodes }) => (
            <>
              {unsoldCodes.nodes.length === 0 ? (
                <Empty icon={Ticket} title={t('stock.noUnsold')} hint={t('stock.noUnsoldHint')} />
              ) : (
                <DataTable
                  label={t('stock.unsold')}
                  rows={unsoldCodes.nodes}
                  rowKey={({ code }) => code}
                  columns={[{ header: t('stock.code'), primary: true, cell: ({ code }) => <span className="mono">{code}</span> }]}
                />
              )}
              <Pager connection={unsoldCodes} />
            </>
          )}
        </QueryView>
      </Section>
    </>
  );
}
