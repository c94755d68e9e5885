import { Button, Group, Text } from '@mantine/core';
import { Plus, SearchX, Upload, UserCheck } from 'lucide-react';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { useSession } from '../../api/session';
import { useAction } from '../../api/useAction';
import { useQuery } from '../../api/useQuery';
import { BuyerLink } from '../../components/buyer/BuyerLink';
import { CampaignFrame } from '../../components/campaign/CampaignFrame';
import { confirm } from '../../components/confirm';
import { DataTable } from '../../components/DataTable';
import { Empty } from '../../components/Empty';
import { ExportMenu } from '../../components/files/ExportMenu';
import { ImportDialog } from '../../components/files/ImportDialog';
import { FormDialog } from '../../components/FormDialog';
import { Pager } from '../../components/Pager';
import { QueryView } from '../../components/QueryView';
import { RowActions } from '../../components/RowActions';
import { SearchField } from '../../components/SearchField';
import { Section } from '../../components/Section';
import { usePaging, useUrlFilters } from '../../components/useUrlState';
import { AddForm } from './AddForm';
import { InvitedBuyersDocument, RemoveInvitedBuyerDocument } from './operations.generated';

function BuyerTable({ id, buyers }: { id: string; buyers: readonly { buyerId: string }[] }) {
  const { t } = useTranslation();
  const { may } = useSession();
  const [removeBuyer] = useAction(RemoveInvitedBuyerDocument);
  async function remove(buyerId: string) {
    const question = {
      title: t('invited.removeTitle', { buyerId }),
      message: t('invited.removeHint'),
      action: t('common.remove'),
    };
    if (await confirm({ ...question, danger: true })) await removeBuyer({ id, buyerId }, { success: t('invited.removed') });
  }
  return (
    <DataTable
      label={t('campaign.invited')}
      rows={buyers}
      rowKey={({ buyerId }) => buyerId}
      columns={[
        { header: t('invited.buyer'), primary: true, cell: ({ buyerId }) => <BuyerLink id={buyerId} /> },
        may('MANAGER') && {
          header: t('common.actions'),
          actions: true,
          cell: ({ buyerId }) => (
            <RowActions subject={buyerId} actions={[{ label: t('common.remove'), run: () => remove(buyerId) }]} />
          ),
        },
      ]}
    />
  );
}

function Invited({ id, invitedOnly }: { id: string; invitedOnly: boolean }) {
  const { t } = useTranslation();
  const { may } = useSession();
  const [params, setFilters] = useUrlFilters();
  const search = params.get('search');
  const query = useQuery({ query: InvitedBuyersDocument, variables: { id, search, ...usePaging().variables } });
  const [dialog, setDialog] = useState<'add' | 'import' | null>(null);
  const close = () => setDialog(null);
  const empty = search ? (
    <Empty icon={SearchX} title={t('common.noMatch')} hint={t('invited.noMatchHint')} />
  ) : (
    <Empty icon={UserCheck} title={t('invited.empty')} hint={t('invited.emptyHint')} />
  );
  return (
    <>
      <Group gap="xs">
        <SearchField label={t('invited.search')} value={search ?? ''} onSearch={(text) => setFilters({ search: text })} />
        {may('MANAGER') && (
          <>
            <ExportMenu
              report="invited"
              filter={{ campaignId: id, search }}
              label={search ? t('invited.exportFound') : t('invited.export')}
            />
            <Button variant="default" leftSection={<Upload size={14} />} onClick={() => setDialog('import')}>
              {t('invited.import')}
            </Button>
            <Button variant="default" leftSection={<Plus size={14} />} onClick={() => setDialog('add')}>
              {t('invited.add')}
            </Button>
          </>
        )}
      </Group>
      <Section flush>
        <QueryView query={query}>
          {({ invitedBuyers }) => (
            <>
              {invitedBuyers.nodes.length === 0 ? empty : <BuyerTable id={id} buyers={invitedBuyers.nodes} />}
              <Pager connection={invitedBuyers} />
            </>
          )}
        </QueryView>
      </Section>
      <Text size="sm" c="dimmed">
        {invitedOnly ? may('MANAGER') && t('invited.linksHint') : t('invited.unused')}
      </Text>
      <FormDialog title={t('invited.add')} onClose={close}>
        {dialog === 'add' && <AddForm id={id} onClose={close} />}
      </FormDialog>
      {dialog === 'import' && <ImportDialog kind="buyers" id={id} title={t('invited.importTitle')} onClose={close} />}
    </>
  );
}

/** The buyers who may take part in a campaign. */
export default function InvitedPage() {
  return <CampaignFrame>{({ id, invitedOnly }) => <Invited id={id} invitedOnly={invitedOnly} />}</CampaignFrame>;
}
