import { Button, FileButton, Group, Image, Input } from '@mantine/core';
import { ImagePlus } from 'lucide-react';
import { useEffect, useId, useRef, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { useAction } from '../../api/useAction';
import { UploadPictureDocument } from './operations.generated';

/** The server's limit, checked here too so that nobody waits for an upload that must fail. */
const MAX_FILE_MEGABYTES = 20;

export type ChosenPicture = { id: string; url: string } | null;

interface Props {
  kind: 'logo' | 'campaign' | 'voucher';
  value: ChosenPicture;
  onChange: (picture: ChosenPicture) => void;
}

/** Whether a picture in this form is still on its way. Saving now would leave it out. */
export function isUploading(form: HTMLFormElement | null): boolean {
  return Boolean(form?.querySelector('[data-uploading="true"]'));
}

/** Uploads a picture as soon as it is picked. It is put to use when the form is saved. */
export function PictureField({ kind, value, onChange }: Props) {
  const { t } = useTranslation();
  const labelId = useId();
  const [upload, uploading] = useAction(UploadPictureDocument);
  const [refusal, setRefusal] = useState<string>();
  const resetInput = useRef<() => void>(null);
  // During an upload, a voucher may move up its list or be removed.
  const latestOnChange = useRef<Props['onChange']>(null);
  useEffect(() => {
    latestOnChange.current = onChange;
    return () => void (latestOnChange.current = null);
  });

  async function take(file: File | null) {
    resetInput.current?.(); // Or picking the same file again would do nothing.
    if (!file) return;
    if (file.size > MAX_FILE_MEGABYTES << 20) return setRefusal(t('picture.tooLarge', { max: MAX_FILE_MEGABYTES }));
    setRefusal(undefined);
    const stored = await upload({ file }, { refetch: false, onRefused: ([first]) => setRefusal(first?.message) });
    if (stored?.picture) latestOnChange.current?.({ id: stored.picture.id, url: stored.picture.url });
  }

  const logo = kind === 'logo';
  return (
    <div role="group" aria-labelledby={labelId} data-uploading={uploading}>
      <Input.Label id={labelId} labelElement="div">
        {t(`picture.${kind}`)}
      </Input.Label>
      <Group gap="xs" my={4}>
        {value && <Image src={value.url} alt="" h={64} w={122} radius="sm" fit={logo ? 'contain' : 'cover'} bg="white" />}
        <FileButton accept="image/jpeg,image/png,image/webp,image/gif" resetRef={resetInput} onChange={take}>
          {(props) => (
            <Button {...props} variant="default" loading={uploading} leftSection={<ImagePlus size={16} />}>
              {t(value ? 'picture.replace' : 'picture.choose')}
            </Button>
          )}
        </FileButton>
        {value && (
          <Button variant="default" disabled={uploading} onClick={() => onChange(null)}>
            {t('picture.remove')}
          </Button>
        )}
      </Group>
      <Input.Description>{t(logo ? 'picture.logoHint' : 'picture.hint')}</Input.Description>
      {refusal && (
        <Input.Error role="alert" mt={4}>
          {refusal}
        </Input.Error>
      )}
    </div>
  );
}
