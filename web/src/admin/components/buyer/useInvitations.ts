import { useSession } from '../../api/session';
import { useQuery } from '../../api/useQuery';
import { BuyerInvitationsDocument } from './operations.generated';

/**
 * The lists that a buyer is on, or none for a role that may not see them. They have a query of their own, since the
 * server refuses a field to such a role even under `@include(if: false)`.
 */
export function useInvitations(buyerId: string) {
  const { may } = useSession();
  const [{ data }] = useQuery({ query: BuyerInvitationsDocument, variables: { buyerId }, pause: !may('MANAGER', 'VIEWER') });
  return data?.buyer.invitations ?? [];
}
