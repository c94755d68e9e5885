import type { Translate } from './texts';

/** In a tab's headers, this stands for the newest token that `issueBuyerToken` gave on this page. */
export const BUYER_TOKEN = '{{buyerToken}}';

export const ISSUE_TOKEN = `mutation GetBuyerToken($buyerId: String!) {
  issueBuyerToken(buyerId: $buyerId) {
    token
    expiresAt
    userErrors {
      code
      message
    }
  }
}
`;

const LIST_VOUCHERS = `query ListVouchers {
  vouchers(first: 10) {
    nodes {
      id
      title
      status
      remaining
      stock
      price {
        amount
        currency
      }
    }
  }
}
`;

const PURCHASE = `mutation Purchase($voucherId: ID!, $key: String!) {
  purchaseVoucher(voucherId: $voucherId, idempotencyKey: $key) {
    order {
      id
      status
      code
      expiresAt
    }
    userErrors {
      code
      message
    }
  }
}
`;

const WATCH_STOCK = `subscription WatchStock($voucherId: ID!) {
  voucherChanged(id: $voucherId) {
    title
    status
    remaining
  }
}
`;

export interface ExampleValues {
  voucherId: string;
  buyerId: string;
  key: string;
}

const json = (value: object) => JSON.stringify(value, null, 2);
const comment = (text: string) => `${text.replace(/^/gm, '# ')}\n`;

/** The tabs that the playground opens with. */
export function exampleTabs(t: Translate, { voucherId, buyerId, key }: ExampleValues) {
  return [
    { query: comment(t('example.list')) + LIST_VOUCHERS },
    { query: comment(t('example.token')) + ISSUE_TOKEN, variables: json({ buyerId }) },
    {
      query: comment(t('example.purchase', { buyerToken: BUYER_TOKEN })) + PURCHASE,
      variables: json({ voucherId, key }),
      headers: json({ Authorization: `Bearer ${BUYER_TOKEN}` }),
    },
    { query: comment(t('example.watch')) + WATCH_STOCK, variables: json({ voucherId }) },
  ];
}
