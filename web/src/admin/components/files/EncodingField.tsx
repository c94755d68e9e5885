import { NativeSelect } from '@mantine/core';
import { useTranslation } from 'react-i18next';

/** The encodings in which spreadsheets save text, by the names that the server takes. */
const ENCODINGS = [
  'utf-8',
  'windows-1252',
  'macintosh',
  'windows-1250',
  'windows-1251',
  'windows-1253',
  'windows-1254',
  'windows-1255',
  'windows-1256',
  'windows-1257',
  'windows-1258',
  'windows-874',
  'gb18030',
  'big5',
  'shift_jis',
  'euc-kr',
] as const;

interface Props {
  /** '' leaves it to the server. */
  value: string;
  disabled: boolean;
  onChange: (encoding: string) => void;
}

/** The choice of a text file's encoding. */
export function EncodingField({ value, disabled, onChange }: Props) {
  const { t } = useTranslation();
  return (
    <NativeSelect
      label={t('files.encoding')}
      description={t('files.encodingHint')}
      data={[
        { value: '', label: t('files.encodingAutomatic') },
        ...ENCODINGS.map((name) => ({ value: name, label: t(`files.encodings.${name}`) })),
      ]}
      value={value}
      disabled={disabled}
      onChange={(event) => onChange(event.currentTarget.value)}
    />
  );
}
