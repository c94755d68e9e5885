import {
  KeyRound,
  Megaphone,
  ReceiptText,
  ScanLine,
  ScrollText,
  Store,
  Undo2,
  Users,
  Webhook,
  type LucideIcon,
} from 'lucide-react';
import type { ComponentType } from 'react';
import type { Role } from '../api/schema.generated';

/** A page behind the sign-in. */
export interface PageEntry {
  path: string;
  /** Who may open it, besides an owner. */
  roles: readonly Role[];
  load: () => Promise<{ default: ComponentType }>;
  /** Its line in the menu. The first one that a role has is that role's start page. */
  nav?: { label: string; icon: LucideIcon; settings?: boolean };
}

const readers = ['MANAGER', 'SHOP', 'VIEWER'] as const;
const managers = ['MANAGER'] as const;
const owners = [] as const;

const modules = import.meta.glob<{ default: ComponentType }>('../features/*/*Page.tsx');
const page = (name: string) => modules[`../features/${name}.tsx`] ?? (() => Promise.reject(new Error(`${name} is missing`)));

/** Every page behind the sign-in, in the menu's order. */
export const pages: readonly PageEntry[] = [
  { path: 'campaigns', roles: readers, load: page('campaigns/CampaignsPage'), nav: { label: 'nav.campaigns', icon: Megaphone } },
  { path: 'campaigns/new', roles: managers, load: page('editor/EditorPage') },
  { path: 'campaigns/:id', roles: readers, load: page('live/LivePage') },
  { path: 'campaigns/:id/edit', roles: managers, load: page('editor/EditorPage') },
  { path: 'campaigns/:id/vouchers', roles: readers, load: page('stock/StockPage') },
  { path: 'campaigns/:id/invited', roles: ['MANAGER', 'VIEWER'], load: page('invited/InvitedPage') },
  { path: 'orders', roles: readers, load: page('orders/OrdersPage'), nav: { label: 'nav.orders', icon: ReceiptText } },
  { path: 'orders/:id', roles: readers, load: page('orders/OrderPage') },
  { path: 'refunds', roles: readers, load: page('orders/RefundsPage'), nav: { label: 'nav.refunds', icon: Undo2 } },
  {
    path: 'till',
    roles: ['MANAGER', 'SHOP', 'CASHIER'],
    load: page('till/TillPage'),
    nav: { label: 'nav.till', icon: ScanLine },
  },
  {
    path: 'merchants',
    roles: managers,
    load: page('merchants/MerchantsPage'),
    nav: { label: 'nav.merchants', icon: Store, settings: true },
  },
  { path: 'staff', roles: owners, load: page('team/StaffPage'), nav: { label: 'nav.staff', icon: Users, settings: true } },
  { path: 'keys', roles: owners, load: page('team/ApiKeysPage'), nav: { label: 'nav.keys', icon: KeyRound, settings: true } },
  {
    path: 'webhooks',
    roles: owners,
    load: page('webhooks/WebhooksPage'),
    nav: { label: 'nav.webhooks', icon: Webhook, settings: true },
  },
  {
    path: 'audit',
    roles: managers,
    load: page('audit/AuditPage'),
    nav: { label: 'nav.audit', icon: ScrollText, settings: true },
  },
  { path: 'password', roles: [...readers, 'CASHIER'], load: page('account/PasswordPage') },
];
