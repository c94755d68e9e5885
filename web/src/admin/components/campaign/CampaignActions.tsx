import { ActionIcon, Button, Group, Menu } from '@mantine/core';
import { CircleStop, Copy, Ellipsis, ExternalLink, Pencil, Trash2, UserRound } from 'lucide-react';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { Link } from 'react-router';
import { FormDialog } from '../FormDialog';
import { DuplicateForm } from './DuplicateForm';
import type { CampaignHeadFragment } from './operations.generated';
import { PublishForm } from './PublishForm';
import { useCampaignActions } from './useCampaignActions';

/** A manager's buttons for a campaign: in its page's header, or smaller in a list's row. */
export function CampaignActions({ campaign, inRow = false }: { campaign: CampaignHeadFragment; inRow?: boolean }) {
  const { t } = useTranslation();
  const actions = useCampaignActions(campaign, !inRow);
  const [dialog, setDialog] = useState<'publish' | 'duplicate' | null>(null);
  const { id, name, status } = campaign;
  const step = status === 'DRAFT' ? { label: t('campaign.publish'), run: () => setDialog('publish') } : actions.step;
  const close = () => setDialog(null);
  return (
    <Group gap={inRow ? 6 : 'xs'} justify="flex-end" wrap="nowrap">
      {!inRow && (
        <Button component={Link} to={`/campaigns/${id}/edit`} variant="default">
          {t('common.edit')}
        </Button>
      )}
      {step && (
        <Button
          size={inRow ? 'xs' : 'sm'}
          variant={inRow || status === 'LIVE' || status === 'SCHEDULED' ? 'default' : 'filled'}
          aria-label={inRow ? `${step.label}: ${name}` : undefined}
          loading={actions.busy}
          onClick={() => void step.run()}
        >
          {step.label}
        </Button>
      )}
      <Menu>
        <Menu.Target>
          <ActionIcon variant="default" size={inRow ? 30 : 36} aria-label={t('campaign.more', { name })}>
            <Ellipsis size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {inRow && (
            <Menu.Item component={Link} to={`/campaigns/${id}/edit`} leftSection={<Pencil size={14} />}>
              {t('common.edit')}
            </Menu.Item>
          )}
          {actions.openAsTestBuyer && (
            <>
              <Menu.Item leftSection={<UserRound size={14} />} onClick={actions.openAsTestBuyer}>
                {t('campaign.testBuyer')}
              </Menu.Item>
              <Menu.Item component="a" href={`/sale/${id}`} target="_blank" leftSection={<ExternalLink size={14} />}>
                {t('campaign.salePage')}
              </Menu.Item>
            </>
          )}
          <Menu.Item leftSection={<Copy size={14} />} onClick={() => setDialog('duplicate')}>
            {t('campaign.duplicate')}
          </Menu.Item>
          {(actions.end || actions.delete) && <Menu.Divider />}
          {actions.end && (
            <Menu.Item c="var(--tone-red)" leftSection={<CircleStop size={14} />} onClick={actions.end}>
              {t('campaign.end')}
            </Menu.Item>
          )}
          {actions.delete && (
            <Menu.Item c="var(--tone-red)" leftSection={<Trash2 size={14} />} onClick={actions.delete}>
              {t('campaign.delete')}
            </Menu.Item>
          )}
        </Menu.Dropdown>
      </Menu>
      <FormDialog title={t('campaign.publishTitle', { name })} onClose={close}>
        {dialog === 'publish' && status === 'DRAFT' && <PublishForm campaign={campaign} onClose={close} />}
      </FormDialog>
      <FormDialog title={t('campaign.duplicateTitle', { name })} onClose={close}>
        {dialog === 'duplicate' && <DuplicateForm campaign={campaign} onClose={close} />}
      </FormDialog>
    </Group>
  );
}
