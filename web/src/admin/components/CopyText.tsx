import { ActionIcon, Group } from '@mantine/core';
import { useClipboard } from '@mantine/hooks';
import { Check, Copy } from 'lucide-react';
import { useTranslation } from 'react-i18next';

/** An ID, code, link or secret with a button that copies it. Without HTTPS there is no clipboard, and a click selects it. */
export function CopyText({ value }: { value: string }) {
  const { t } = useTranslation();
  const { copy, copied } = useClipboard();
  return (
    <Group gap={4} wrap="nowrap">
      <code className="mono select-all">{value}</code>
      {window.isSecureContext && (
        <ActionIcon
          variant="subtle"
          color="gray"
          aria-label={copied ? t('common.copied') : t('common.copy')}
          onClick={() => copy(value)}
        >
          {copied ? <Check size={14} /> : <Copy size={14} />}
        </ActionIcon>
      )}
    </Group>
  );
}
