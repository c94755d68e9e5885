import { useQuery } from '../../api/useQuery';
import { SeriesChoicesDocument } from './operations.generated';

/** Every series, for a field that chooses one. It is empty until they have been read. */
export function useSeriesChoices() {
  const [{ data }] = useQuery({ query: SeriesChoicesDocument });
  return data?.allSeries ?? [];
}
