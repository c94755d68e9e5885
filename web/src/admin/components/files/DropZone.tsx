import { Text } from '@mantine/core';
import { FileSpreadsheet, Upload } from 'lucide-react';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';

interface Props {
  file: File | undefined;
  disabled: boolean;
  onChoose: (file: File) => void;
}

/** Takes one file, dropped on it or picked. */
export function DropZone({ file, disabled, onChoose }: Props) {
  const { t } = useTranslation();
  const [over, setOver] = useState(false);
  function take(files: FileList | null) {
    if (files?.[0] && !disabled) onChoose(files[0]);
  }
  return (
    <div
      className="drop-zone"
      data-over={over || undefined}
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        take(event.dataTransfer.files);
      }}
    >
      {file ? <FileSpreadsheet size={22} /> : <Upload size={22} />}
      <Text size="sm" fw={600}>
        {file?.name ?? t('files.drop')}
      </Text>
      <Text size="xs" c="dimmed">
        {file ? t('files.dropAnother') : t('files.dropHint')}
      </Text>
      <input
        type="file"
        title=""
        aria-label={t('files.drop')}
        data-autofocus
        onClick={(event) => disabled && event.preventDefault()}
        onChange={({ currentTarget }) => {
          take(currentTarget.files);
          // Or picking the same file again, once it is corrected, would do nothing.
          currentTarget.value = '';
        }}
      />
    </div>
  );
}
