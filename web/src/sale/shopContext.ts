import { createContext, use } from 'react';
import type { Buyer } from './buyer';
import type { MyOrderFragment, SaleCampaignFragment } from './operations.generated';
import type { Phase } from './phase';
import type { Wallet } from './useWallet';

interface Shop {
  campaign: SaleCampaignFragment;
  phase: Phase;
  /** The server's time. */
  now: number;
  /** Null without a token that works. */
  buyer: Buyer | null;
  wallet: Wallet;
  /** Brings the page up to date with what a failed action says about the sale or the buyer. */
  onFailure: (code: string, voucherId?: string) => void;
  onBought: (orders: MyOrderFragment[]) => void;
}

export const ShopContext = createContext<Shop | null>(null);

export function useShop(): Shop {
  const shop = use(ShopContext);
  if (!shop) throw new Error('useShop is used outside <Shop>');
  return shop;
}
