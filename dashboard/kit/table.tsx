import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { navigate } from "../state/route.ts";
import type { Format } from "./format.ts";
import { useShowMore } from "./show_more.tsx";

export interface Column<Row> {
  label: string;
  cell(row: Row): ComponentChildren;
  /** Makes the column sortable. */
  sortBy?(row: Row): number | string | undefined;
  /** Aligns it to the right. */
  numeric?: boolean;
  /** Takes a share of the spare width, and cuts what does not fit. */
  grow?: boolean;
  /** Left out in a narrow window. */
  minor?: boolean;
}

/** A sortable column of figures. */
export function numberColumn<Row>(
  label: string,
  value: (row: Row) => number | undefined,
  format: Format,
  options?: Partial<Column<Row>>,
): Column<Row> {
  return { label, cell: (row) => format(value(row)), sortBy: value, numeric: true, ...options };
}

interface TableProps<Row> {
  /** For screen readers. */
  label: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  /** Where a row leads. The first cell becomes the link. */
  href?(row: Row): string | undefined;
  /** How many rows show at first. */
  limit?: number;
}

const MORE_ROWS = 100;

export function Table<Row>({ label, columns, rows, href, limit = MORE_ROWS }: TableProps<Row>): VNode {
  const [sort, setSort] = useState<{ at: number; descending: boolean }>();
  const sortBy = sort && columns[sort.at]?.sortBy;
  const [shown, moreButton] = useShowMore(sortBy ? sorted(rows, sortBy, sort.descending) : rows, limit, MORE_ROWS);
  const growing = columns.filter(({ grow }) => grow).length;

  const headings = columns.map((column, at) => {
    const order = sort?.at !== at ? undefined : sort.descending ? "descending" : "ascending";
    const toggle = (): void => setSort({ at, descending: order ? order === "ascending" : !!column.numeric });
    const width = column.grow ? `${100 / growing}%` : undefined;
    return (
      <th key={at} scope="col" class={classOf(column)} style={{ width }} aria-sort={order}>
        {column.sortBy ? <button type="button" onClick={toggle}>{column.label}</button> : column.label}
      </th>
    );
  });

  return (
    <>
      <div class="table" tabIndex={0} role="group" aria-label={label}>
        <table>
          <thead>
            <tr>{headings}</tr>
          </thead>
          <tbody>{shown.map((row, at) => <TableRow key={at} row={row} columns={columns} link={href?.(row)} />)}</tbody>
        </table>
      </div>
      {moreButton}
    </>
  );
}

function TableRow<Row>({ row, columns, link }: { row: Row; columns: readonly Column<Row>[]; link?: string }): VNode {
  const follow = ({ target }: MouseEvent): void => {
    // Selecting text, or using a control in the row, is not a wish to leave.
    if (link && !(target as Element).closest("a, button") && getSelection()?.isCollapsed) navigate(link);
  };
  return (
    <tr class={link && "linked"} onClick={follow}>
      {columns.map((column, at) => {
        const cell = column.cell(row);
        return (
          <td key={at} class={classOf(column)} title={column.grow && typeof cell === "string" ? cell : undefined}>
            {at === 0 && link ? <a href={link}>{cell}</a> : cell}
          </td>
        );
      })}
    </tr>
  );
}

function classOf(column: Pick<Column<never>, "numeric" | "grow" | "minor">): string {
  return (["numeric", "grow", "minor"] as const).filter((name) => column[name]).join(" ");
}

/** What is unknown comes last in either order. */
function sorted<Row>(rows: readonly Row[], by: NonNullable<Column<Row>["sortBy"]>, descending: boolean): Row[] {
  return rows.toSorted((first, second) => {
    const [a, b] = [by(first), by(second)];
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    const order = typeof a === "number" && typeof b === "number" ? a - b : String(a).localeCompare(String(b));
    return descending ? -order : order;
  });
}
