import { Anchor } from '@mantine/core';
import { Link } from 'react-router';

/** The address of a buyer's page. The ID is in the query, since it can hold anything, such as a slash or "..". */
export const buyerPath = (id: string) => `/buyers/details?${new URLSearchParams({ id })}`;

/** A buyer's ID, leading to their page. */
export function BuyerLink({ id }: { id: string }) {
  return (
    <Anchor component={Link} to={buyerPath(id)}>
      {id}
    </Anchor>
  );
}
