import type { ReactElement, ReactNode } from "react";

export interface Column<Row> {
  head: string;
  cell(row: Row): ReactNode;
  /** `wide` takes the room that is left. `bare` has a head only for a screen reader. */
  kind?: "number" | "wide" | "bare";
}

interface Props<Row> {
  label: string;
  rows: Row[];
  keyOf(row: Row): string | number;
  columns: (Column<Row> | false)[];
}

/** On a narrow screen each row becomes a card, with the heads as its labels. */
export function Table<Row>({ label, rows, keyOf, columns: given }: Props<Row>): ReactElement {
  const columns = given.filter((column) => column !== false);
  return (
    <div className="card">
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ head, kind }) => (
              <th key={head} className={kind} scope="col">
                <span>{head}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              {columns.map(({ head, cell, kind }) => (
                <td key={head} className={kind} data-head={head}>
                  <div>{cell(row)}</div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
