import { lazy, Suspense } from 'react';
import { request } from '../api';
import type { Session } from '../buyer';
import { withRetries } from '../retry';
import { storefront } from '../storefront';
import { useTexts } from '../texts';
import { forgetSavedVouchers } from '../wallet/saved';
import { SignOutBuyerDocument } from './operations.generated';
import { forgetSignIn, openSignIn, useSignIn } from './state';
import './signin.css';

/** A browser remembers a script that failed to load, so only a reload helps. The form then opens by itself. */
function FormNotLoaded() {
  const t = useTexts();
  return (
    <button type="button" className="link account" onClick={() => location.reload()}>
      {t('signIn.reload')}
    </button>
  );
}

const SignInForm = lazy(() => import('./SignInForm').catch(() => ({ default: FormNotLoaded })));

function signOut(token: string) {
  forgetSavedVouchers();
  forgetSignIn(token);
  // If the server stays out of reach, this device has at least forgotten the token.
  withRetries(() => request(SignOutBuyerDocument, {}, token)).catch(() => undefined);
}

/** The button that signs in or out, and the form behind it. */
export function Account({ session }: { session: Session }) {
  const t = useTexts();
  const { formOpen } = useSignIn();
  const buyer = session.refused ? null : session.buyer;
  if (buyer ? !session.byEmail : !storefront.emailSignIn) return null;
  return (
    <>
      <button
        type="button"
        className="link account"
        onClick={(event) => {
          if (event.detail > 1) return; // A double tap on "Sign out" would land on "Sign in".
          if (buyer) signOut(buyer.token);
          else openSignIn();
        }}
      >
        {t(buyer ? 'signIn.signOut' : 'signIn.title')}
      </button>
      {!buyer && formOpen && (
        <Suspense>
          <SignInForm />
        </Suspense>
      )}
    </>
  );
}

/** Asks a visitor to sign in. Mail can be minutes late, so this shows during the countdown too. */
export function SignInPrompt({ early }: { early: boolean }) {
  const t = useTexts();
  return (
    <div className="notice">
      <p>{t(early ? 'signIn.promptEarly' : 'signIn.prompt')}</p>
      <button type="button" className="button" onClick={() => openSignIn()}>
        {t('signIn.withEmail')}
      </button>
    </div>
  );
}
