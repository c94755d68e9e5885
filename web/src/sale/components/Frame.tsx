import { Ticket } from 'lucide-react';
import { useEffect, useLayoutEffect, type ReactNode } from 'react';
import { PreferenceButtons } from '../../shared/PreferenceButtons';
import { useTheme } from '../../shared/theme';
import { palette } from '../palette';
import { storefront } from '../storefront';
import { useTexts } from '../texts';

const DEFAULT_COLOUR = '#4338ca';

interface Props {
  /** Names the browser's tab. */
  title?: string;
  /** Who is signed in, and the way in or out. */
  account?: ReactNode;
  hero: ReactNode;
  children?: ReactNode;
}

/** What every page of the shop has: its name and colour above, and the ways to reach it below. */
export function Frame({ title, account, hero, children }: Props) {
  const t = useTexts();
  const theme = useTheme();
  const tabTitle = [...new Set([title, storefront.name])].filter(Boolean).join(' · ') || t('page.title');
  useEffect(() => {
    document.title = tabTitle;
  }, [tabTitle]);
  useLayoutEffect(() => {
    for (const [name, value] of Object.entries(palette(storefront.colour ?? DEFAULT_COLOUR, theme))) {
      document.documentElement.style.setProperty(`--${name}`, value);
    }
  }, [theme]);

  const Brand = storefront.homePage ? 'a' : 'span';
  return (
    <>
      <header>
        <div className="masthead">
          <div className="column topbar">
            <Brand className="brand" href={storefront.homePage ? '/' : undefined}>
              {storefront.logoUrl && <img src={storefront.logoUrl} alt="" />}
              <b>{storefront.name || t('page.title')}</b>
            </Brand>
            <PreferenceButtons languageLabel={t('page.language')} darkLabel={t('page.dark')} />
          </div>
          <div className="column account-bar">
            {account}
            {storefront.emailSignIn && !location.pathname.startsWith('/vouchers') && (
              <a className="wallet-link" href="/vouchers">
                <Ticket size={16} aria-hidden /> {t('wallet.title')}
              </a>
            )}
          </div>
        </div>
        <div className="hero">
          <div className="column">{hero}</div>
        </div>
      </header>
      <main className="column">{children}</main>
      <Footer />
    </>
  );
}

function Footer() {
  const t = useTexts();
  const { name, contactAddress, contactPhone, contactEmail, termsUrl, privacyUrl } = storefront;
  if (![name, contactAddress, contactPhone, contactEmail, termsUrl, privacyUrl].some(Boolean)) return null;
  return (
    <footer>
      <div className="column">
        <address>
          {name && <b>{name}</b>}
          {contactAddress && <p>{contactAddress}</p>}
          {contactPhone && <Phone number={contactPhone} />}
          {contactEmail && <a href={`mailto:${encodeURIComponent(contactEmail).replace('%40', '@')}`}>{contactEmail}</a>}
        </address>
        <p className="legal">
          {termsUrl && (
            <a href={termsUrl} target="_blank" rel="noreferrer">
              {t('shop.terms')}
            </a>
          )}
          {privacyUrl && (
            <a href={privacyUrl} target="_blank" rel="noreferrer">
              {t('shop.privacy')}
            </a>
          )}
        </p>
      </div>
    </footer>
  );
}

/** A link only if it is one plain number: with an extension or opening hours, a phone would dial the wrong digits. */
function Phone({ number }: { number: string }) {
  const plain = /^\+?[\d\s().-]+$/.test(number);
  return plain ? <a href={`tel:${number.replace(/\(0\)|[^\d+]/g, '')}`}>{number}</a> : <p>{number}</p>;
}

export function Headline({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div>
      <h1>{title}</h1>
      {children && <p className="lede">{children}</p>}
    </div>
  );
}
