import { Alert, Button, Group, Stack, TextInput } from '@mantine/core';
import { useTimeout, useWindowEvent } from '@mantine/hooks';
import { Camera as CameraIcon, ScanLine } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, useState, type FormEvent } from 'react';
import { useTranslation } from 'react-i18next';
import { useLocation } from 'react-router';
import { useSession } from '../../api/session';
import { Empty } from '../../components/Empty';
import { Page } from '../../components/Page';
import { Loading } from '../../components/QueryView';
import { Section } from '../../components/Section';
import { Camera } from './Camera';
import { Found, Verdict } from './Outcome';
import { RecentResults } from './RecentResults';
import { useTill, type Purchase } from './useTill';
import './till.css';

/** For this long after an answer, taps do nothing: the second of a double tap on Redeem would wipe it. */
const HOLD_ANSWER_MS = 800;

/** Looks a code up, shows what it is worth, and redeems it. */
export default function TillPage() {
  const { t } = useTranslation();
  const { me } = useSession();
  const { state, redeeming, recent, lookUp, redeem, reset, noteUndone } = useTill();
  // An order's page hands its code over.
  const handed = (useLocation().state as { code?: string } | null)?.code;
  const [code, setCode] = useState(handed ?? '');
  const lookUpHanded = useEffectEvent(() => handed && void lookUp(handed));
  useEffect(() => void lookUpHanded(), []);
  const [scanning, setScanning] = useState(false);
  const field = useRef<HTMLInputElement>(null);
  const [holding, setHolding] = useState(false);
  const release = useTimeout(() => setHolding(false), HOLD_ANSWER_MS);

  // A scanner types wherever the focus is, and ends with Enter. On the Redeem button, that would spend the previous voucher.
  useWindowEvent('keydown', ({ key, ctrlKey, metaKey, altKey, target }) => {
    const typing = /^\S$/.test(key) && !ctrlKey && !metaKey && !altKey;
    if (!typing || target instanceof HTMLInputElement) return;
    field.current?.focus();
    field.current?.select();
  });

  useWindowEvent('paste', ({ target, clipboardData }) => {
    const text = clipboardData?.getData('text').trim();
    if (text && !(target instanceof HTMLInputElement)) take(text);
  });

  function submit(event: FormEvent) {
    event.preventDefault();
    if (!code.trim()) return;
    setScanning(false);
    // Selected, a typo can still be mended, and the next scan replaces it.
    field.current?.select();
    // A phone's keyboard would cover the answer.
    if (matchMedia('(pointer: coarse)').matches) field.current?.blur();
    void lookUp(code.trim());
  }

  // What is on show belongs to the code in the field, so it goes when that changes.
  function edit(text: string) {
    reset();
    setCode(text);
  }

  async function redeemAndHold(purchase: Purchase) {
    release.clear();
    setHolding(true);
    await redeem(purchase);
    release.start();
  }

  function take(text: string) {
    if (redeeming) return;
    setScanning(false);
    setCode(text);
    void lookUp(text);
  }

  function toggleCamera() {
    if (!scanning) reset();
    setScanning(!scanning);
  }

  function next() {
    if (holding) return;
    reset();
    setCode('');
    field.current?.focus();
  }

  return (
    <Page title={t('nav.till')} description={me.merchant && t('till.merchant', { name: me.merchant.name })} width={480}>
      <Section>
        <form onSubmit={submit} className="till-controls" data-holding={holding}>
          <Stack gap="sm">
            <TextInput
              ref={field}
              label={t('till.code')}
              placeholder="XXXX-XXXX-XXXX"
              size="lg"
              classNames={{ input: 'till-code' }}
              value={code}
              onChange={(event) => edit(event.currentTarget.value)}
              readOnly={redeeming}
              autoFocus
              autoComplete="off"
              autoCorrect="off"
              autoCapitalize="characters"
              spellCheck={false}
              enterKeyHint="search"
            />
            <Group grow gap="sm">
              <Button type="submit" size="md" variant={state.step === 'idle' ? 'filled' : 'default'}>
                {t('till.lookUp')}
              </Button>
              <Button size="md" px="xs" variant="default" leftSection={<CameraIcon size={18} />} onClick={toggleCamera}>
                {scanning ? t('till.stopCamera') : t('till.camera')}
              </Button>
            </Group>
            {scanning && <Camera onCode={take} />}
          </Stack>
        </form>
      </Section>

      <div aria-live="polite" className="till-controls" data-holding={holding}>
        {state.step === 'idle' && !scanning && recent.length === 0 && (
          <Empty icon={ScanLine} title={t('till.ready')} hint={t('till.readyHint')} />
        )}
        {state.step === 'looking' && <Loading />}
        {state.step === 'failed' && (
          <Alert color="red" title={t('till.failed')}>
            {state.message}
          </Alert>
        )}
        {state.step === 'found' && (
          <Found key={state.order.id} state={state} onRedeem={(purchase) => void redeemAndHold(purchase)} onBack={next} />
        )}
        {(state.step === 'yes' || state.step === 'no') && (
          <Verdict state={state} recent={recent} onNext={next} onUndone={noteUndone} />
        )}
      </div>
      <RecentResults results={recent} />
    </Page>
  );
}
