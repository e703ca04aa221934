import type { ReactElement } from "react";
import type { Agreement, Scorer } from "../../../src/api/evals.js";
import type { Column } from "../../ui/table.js";
import { capital, number, percent } from "../../words/figures.js";

/** A figure, and what it rests on or why there is none. */
export type Reading = [figure: string, basis: string];

const NONE = "Not measured";

export function kappaOf({ kappa, interval, pairs, note }: Agreement): Reading {
  if (kappa === null || interval === null) return [NONE, capital(note ?? "")];
  return [kappa.toFixed(2), `${interval.low.toFixed(2)} to ${interval.high.toFixed(2)}, on ${number(pairs)} labels`];
}

export function errorsOf(agreement: Agreement, kind: "false_pass" | "false_fail"): Reading {
  const [rate, items] = [agreement[kind], kind === "false_pass" ? "bad" : "good"];
  if (rate)
    return [
      `${number(rate.count)} of ${number(rate.of)} ${items}`,
      `${percent(rate.value)}, at most ${percent(rate.high)}`,
    ];
  return [NONE, agreement.false_pass || agreement.false_fail ? `No label says ${items}` : "Too few labels"];
}

export function recallOf({ recall }: Scorer, known: number): Reading {
  if (!recall) return [NONE, known === 0 ? "No known failure" : "No cycle has tried"];
  return [`${number(recall.caught)} of ${number(recall.of)}`, "known failures"];
}

export function Read({ as: [figure, basis] }: { as: Reading }): ReactElement {
  return (
    <div className="reading">
      <span className={figure === NONE ? "muted" : undefined}>{figure}</span>
      <p className="muted">{basis}</p>
    </div>
  );
}

export const AGREEMENT_COLUMNS: Column<{ agreement: Agreement }>[] = [
  { head: "Kappa", cell: ({ agreement }) => <Read as={kappaOf(agreement)} /> },
  { head: "False passes", cell: ({ agreement }) => <Read as={errorsOf(agreement, "false_pass")} /> },
  { head: "False fails", cell: ({ agreement }) => <Read as={errorsOf(agreement, "false_fail")} /> },
];
