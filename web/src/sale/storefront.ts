/** The shop's public settings. The server writes them into the HTML, so they cost no request and are there offline. */
export interface Storefront {
  name?: string;
  logoUrl?: string;
  colour?: string | null;
  contactEmail?: string | null;
  contactPhone?: string | null;
  contactAddress?: string | null;
  termsUrl?: string | null;
  privacyUrl?: string | null;
  emailSignIn?: boolean;
  homePage?: boolean;
}

const written = globalThis.document?.querySelector<HTMLMetaElement>('meta[name="storefront"]')?.content;

/** Empty if the server could not read its database. */
export const storefront = JSON.parse(written ?? '{}') as Storefront;
