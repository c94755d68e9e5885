import { useEffect, useRef, useState, type FormEvent, type RefObject } from 'react';
import { useTranslation } from 'react-i18next';
import { codeOf, request } from '../api';
import { refusalKey, useTexts } from '../texts';
import { RequestCodeDocument, ResendCodeDocument, SignInBuyerDocument, type CodeAnswerFragment } from './operations.generated';
import { closeSignIn, finishSignIn, updateSignIn, useSignIn } from './state';

const CODE_DIGITS = 6;
const RESEND_AFTER_MS = 30_000;
/** The server may ask for harder work while the first is being done. */
const MAX_PROOFS = 3;

type Step = ReturnType<typeof useStep>;

/** Runs one request at a time. Its work gives the sentence to show if it was refused. */
function useStep() {
  const t = useTexts();
  const { language } = useTranslation().i18n;
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState<string>();
  // State lags a double tap by a render.
  const running = useRef(false);

  async function run(work: (headers: Record<string, string>) => Promise<string | undefined>) {
    if (running.current) return;
    running.current = true;
    setBusy(true);
    setProblem(undefined);
    try {
      setProblem(await work({ 'Accept-Language': language }));
    } catch (error) {
      setProblem(t(codeOf(error) === 'OFFLINE' ? 'signIn.offline' : refusalKey(codeOf(error))));
    }
    running.current = false;
    setBusy(false);
  }
  return { busy, problem, run, clear: () => setProblem(undefined) };
}

function noteMailed({ requestId, userErrors }: CodeAnswerFragment): string | undefined {
  if (requestId) updateSignIn({ requestId, mailedAt: Date.now() });
  if (userErrors[0]?.code === 'NO_LONGER_VALID') updateSignIn({ requestId: undefined });
  return userErrors[0]?.message;
}

function Submit({ step, label, busyLabel }: { step: Step; label: string; busyLabel: string }) {
  return (
    <>
      {step.problem && (
        <p className="refusal" role="alert">
          {step.problem}
        </p>
      )}
      <button className="button" aria-disabled={step.busy} data-busy={step.busy}>
        {step.busy ? busyLabel : label}
      </button>
    </>
  );
}

function AddressStep({ step }: { step: Step }) {
  const t = useTexts();
  const { email = '' } = useSignIn();
  const [proving, setProving] = useState(false);

  async function askForCode(headers: Record<string, string>) {
    let challenge: string | null = null;
    for (let proofs = 0; proofs <= MAX_PROOFS; proofs++) {
      const answer: CodeAnswerFragment = (await request(RequestCodeDocument, { email, challenge }, undefined, headers)).result;
      if (!answer.challenge) return noteMailed(answer);
      if (!isSecureContext) return t('signIn.needsHttps');
      setProving(true);
      challenge = await (await import('./proof')).prove(answer.challenge);
    }
    return t('signIn.proofFailed');
  }
  function submit(event: FormEvent) {
    event.preventDefault();
    void step.run((headers) => askForCode(headers).finally(() => setProving(false)));
  }

  return (
    <form onSubmit={submit} noValidate>
      <p>{t('signIn.addressHelp')}</p>
      <label>
        {t('signIn.address')}
        <input
          inputMode="email"
          autoComplete="email"
          autoCapitalize="none"
          spellCheck={false}
          autoFocus
          readOnly={step.busy}
          value={email}
          onChange={(event) => updateSignIn({ email: event.target.value })}
        />
      </label>
      <Submit step={step} label={t('signIn.sendCode')} busyLabel={t(proving ? 'signIn.proving' : 'action.working')} />
    </form>
  );
}

/** Counts down the seconds until the mail may be asked for again. */
function useResendWait(mailedAt = 0): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return Math.ceil(Math.min(mailedAt + RESEND_AFTER_MS - now, RESEND_AFTER_MS) / 1000);
}

function CodeStep({ step, requestId }: { step: Step; requestId: string }) {
  const t = useTexts();
  const { email = '', mailedAt } = useSignIn();
  const [code, setCode] = useState('');
  const wait = useResendWait(mailedAt);

  const check = (digits: string) =>
    step.run(async (headers) => {
      const { result } = await request(SignInBuyerDocument, { requestId, code: digits }, undefined, headers);
      const refusal = result.userErrors.at(0);
      if (result.token) finishSignIn(result.token);
      if (refusal?.code === 'WRONG_CODE') setCode('');
      if (refusal?.code === 'NO_LONGER_VALID') updateSignIn({ requestId: undefined });
      return refusal?.message;
    });
  function type(text: string) {
    const digits = text.normalize('NFKC').replace(/\D/g, '').slice(0, CODE_DIGITS);
    setCode(digits);
    if (digits.length === CODE_DIGITS && digits !== code) void check(digits);
  }
  function submit(event: FormEvent) {
    event.preventDefault();
    // The sixth digit has sent the code already. A press that follows must not hide what was wrong with it.
    if (code !== '' || !step.problem) void check(code);
  }
  function resend() {
    if (wait > 0) return;
    void step.run(async (headers) => noteMailed((await request(ResendCodeDocument, { requestId }, undefined, headers)).result));
  }
  function startAgain() {
    step.clear();
    updateSignIn({ requestId: undefined });
  }

  return (
    <form onSubmit={submit} noValidate>
      <p>{t('signIn.codeHelp', { email: email.trim() })}</p>
      <label>
        {t('signIn.code')}
        <input
          className="digits"
          inputMode="numeric"
          autoComplete="one-time-code"
          autoFocus
          value={code}
          onChange={(event) => type(event.target.value)}
        />
      </label>
      <Submit step={step} label={t('signIn.confirm')} busyLabel={t('action.working')} />
      <div className="sign-in-links">
        <button type="button" className="link" aria-disabled={wait > 0} onClick={resend}>
          {wait > 0 ? t('signIn.resendIn', { seconds: wait }) : t('signIn.resend')}
        </button>
        <button type="button" className="link" onClick={startAgain}>
          {t('signIn.startAgain')}
        </button>
      </div>
    </form>
  );
}

const IN_FORM = 'signInForm';

/** Makes Back close the form instead of leaving the sale. */
function useHistoryEntry(dialog: RefObject<HTMLDialogElement | null>) {
  useEffect(() => {
    const element = dialog.current;
    if (history.state !== IN_FORM) history.pushState(IN_FORM, '');
    addEventListener('popstate', closeSignIn);
    return () => {
      removeEventListener('popstate', closeSignIn);
      if (!element?.isConnected && history.state === IN_FORM) history.back();
    };
  }, [dialog]);
}

/** Takes an address, and then the code that was mailed to it. */
export default function SignInForm() {
  const t = useTexts();
  const { requestId } = useSignIn();
  const step = useStep();
  const dialog = useRef<HTMLDialogElement>(null);
  useHistoryEntry(dialog);
  useEffect(() => {
    if (!dialog.current?.open) dialog.current?.showModal();
    dialog.current?.querySelector('input')?.focus();
  }, []);

  return (
    <dialog ref={dialog} className="sign-in" aria-labelledby="sign-in-title" onClose={closeSignIn}>
      <div className="sign-in-head">
        <h2 id="sign-in-title">{t(requestId ? 'signIn.checkMail' : 'signIn.title')}</h2>
        <button type="button" className="link" onClick={closeSignIn}>
          {t('signIn.close')}
        </button>
      </div>
      {requestId ? <CodeStep step={step} requestId={requestId} /> : <AddressStep step={step} />}
    </dialog>
  );
}
