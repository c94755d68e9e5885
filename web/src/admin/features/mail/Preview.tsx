import { Checkbox, Code, Group, NativeSelect, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { languages } from '../../../shared/i18n/languages';
import type { MailKind } from '../../../shared/schema.generated';
import { useQuery } from '../../api/useQuery';
import { QueryView } from '../../components/QueryView';
import { Section } from '../../components/Section';
import { MailPreviewDocument } from './operations.generated';

const KINDS: readonly MailKind[] = [
  'VOUCHER',
  'WON',
  'TURN_CAME',
  'LAPSES_SOON',
  'CANCELLED',
  'REFUNDED',
  'SIGN_IN_CODE',
  'INVITATION',
  'PASSWORD_RESET',
];

/** Each kind of mail as its reader gets it. */
export function Preview() {
  const { t, i18n } = useTranslation();
  const [kind, setKind] = useState<MailKind>('VOUCHER');
  const [language, setLanguage] = useState(i18n.language);
  const [plain, setPlain] = useState(false);
  const query = useQuery({ query: MailPreviewDocument, variables: { kind, language } });
  return (
    <Section title={t('mail.preview')} description={t('mail.previewHint')}>
      <Stack>
        <Group gap="sm">
          <NativeSelect
            aria-label={t('mail.about')}
            value={kind}
            onChange={(event) => setKind(event.currentTarget.value as MailKind)}
            data={KINDS.map((value) => ({ value, label: t(`mail.kind.${value}`) }))}
          />
          <NativeSelect
            aria-label={t('mail.previewLanguage')}
            value={language}
            onChange={(event) => setLanguage(event.currentTarget.value)}
            data={languages.map(({ tag, name }) => ({ value: tag, label: name }))}
          />
          <Checkbox label={t('mail.plain')} checked={plain} onChange={(event) => setPlain(event.currentTarget.checked)} />
        </Group>
        <QueryView query={query}>
          {({ mailPreview: { subject, text, html } }) => (
            <Stack gap="xs">
              <Text size="sm">{t('mail.subject', { subject })}</Text>
              {plain ? (
                <Code block style={{ whiteSpace: 'pre-wrap' }}>
                  {text}
                </Code>
              ) : (
                // A new frame for each mail, since changing one would add to the browser's history.
                <iframe key={html} title={t('mail.preview')} sandbox="" srcDoc={html} height={720} style={{ border: 0 }} />
              )}
            </Stack>
          )}
        </QueryView>
      </Stack>
    </Section>
  );
}
