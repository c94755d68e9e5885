import { Alert } from '@mantine/core';
import { TriangleAlert } from 'lucide-react';

/** What may surprise, though it is allowed. A false entry is left out. */
export function Warnings({ items }: { items: readonly (string | false)[] }) {
  return items.filter(Boolean).map((warning, index) => (
    <Alert key={index} color="yellow" icon={<TriangleAlert size={18} />} py="xs">
      {warning}
    </Alert>
  ));
}
