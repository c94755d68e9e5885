import { useTranslation } from 'react-i18next';
import type { SettlementRow } from '../../../shared/schema.generated';
import type { Column } from '../../components/DataTable';
import { useFormat } from '../../format/useFormat';

export type Figures = Pick<SettlementRow, 'redemptions' | 'faceValue' | 'paid' | 'bills'>;

/** The columns that a statement and its lines share. */
export function useFigureColumns(): Column<Figures>[] {
  const { t } = useTranslation();
  const format = useFormat();
  return [
    { header: t('settlement.redemptions'), numeric: true, cell: ({ redemptions }) => format.number(redemptions) },
    ...(['faceValue', 'paid', 'bills'] as const).map((name) => ({
      header: t(`settlement.${name}`),
      numeric: true,
      cell: (row: Figures) => format.money(row[name]),
    })),
  ];
}
