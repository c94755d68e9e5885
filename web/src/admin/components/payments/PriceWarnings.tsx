import { useQuery } from '../../api/useQuery';
import { Warnings } from '../Warnings';
import { PriceWarningsDocument } from './operations.generated';

/** The prices of a campaign that the payment provider probably cannot charge. */
export function PriceWarnings({ campaignId }: { campaignId: string }) {
  const [{ data }] = useQuery({ query: PriceWarningsDocument, variables: { id: campaignId } });
  return <Warnings items={data?.campaign?.priceWarnings ?? []} />;
}
