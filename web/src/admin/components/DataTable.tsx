import { Table, VisuallyHidden } from '@mantine/core';
import type { ReactNode } from 'react';

/** One column of a `DataTable`. */
export interface Column<Row> {
  header: string;
  cell: (row: Row) => ReactNode;
  /** Right-aligned, for figures. */
  numeric?: boolean;
  /** Right-aligned, with a header that only screen readers get. */
  actions?: boolean;
  /** On a phone, shown without its header at the top of the row's card. */
  primary?: boolean;
}

interface Props<Row> {
  label: string;
  rows: readonly Row[];
  rowKey: (row: Row) => string;
  /** A false entry is left out, for columns that only some roles get. */
  columns: readonly (Column<Row> | false)[];
}

/** A table whose rows become cards where its container is narrow. */
export function DataTable<Row>({ label, rows, rowKey, columns }: Props<Row>) {
  const shown = columns.filter((column) => column !== false);
  const kind = (column: Column<Row>) => (['numeric', 'actions', 'primary'] as const).find((name) => column[name]);
  return (
    <div className="data-table">
      <Table aria-label={label} highlightOnHover>
        <Table.Thead>
          <Table.Tr>
            {shown.map((column) => (
              <Table.Th key={column.header} data-kind={kind(column)}>
                {column.actions ? <VisuallyHidden>{column.header}</VisuallyHidden> : column.header}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row) => (
            <Table.Tr key={rowKey(row)}>
              {shown.map((column) => (
                <Table.Td key={column.header} data-kind={kind(column)} data-label={column.header}>
                  <div>{column.cell(row)}</div>
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </div>
  );
}
