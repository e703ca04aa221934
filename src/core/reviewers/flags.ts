import { fold, type StoreModule } from "../../store/module.js";
import type { RowReader } from "../../store/rows.js";
import { createDocumentTables } from "../../store/schema.js";
import { documentTable } from "../../store/table.js";
import { REVIEWER_AUDITED, REVIEWER_FLAGGED, type ReviewerFlagged } from "./events.js";
import { personOf } from "./tables.js";

export type Flag = ReviewerFlagged & { seq: number; time: number };

interface FlagRow {
  person: string;
  flag: Flag | null;
  /** The event that last cleared one, or 0. */
  audited: number;
}

export const FLAGS = documentTable<FlagRow>("reviewer_flags", (row) => row.person);

/** Apart from the reviewers' figures, so that `verify` can work it out again in memory. */
export const flagsModule: StoreModule = {
  migrations: [createDocumentTables("reviewer-flags-1", { reviewer_flags: {} })],
  projections: [FLAGS],
  folds: [
    fold(REVIEWER_FLAGGED, async (rows, { seq, time, facts }) => {
      const person = personOf(facts.reviewer);
      const audited = (await rows.get(FLAGS, person))?.audited ?? 0;
      rows.put(FLAGS, { person, flag: { ...facts, seq, time }, audited });
    }),
    fold(REVIEWER_AUDITED, (rows, { seq, facts }) =>
      rows.put(FLAGS, { person: personOf(facts.reviewer), flag: null, audited: seq }),
    ),
  ],
};

export async function flagOn(rows: RowReader, name: string): Promise<Flag | null> {
  return (await rows.get(FLAGS, personOf(name)))?.flag ?? null;
}

export function describeFlag({ reviewer, cause, count, of }: ReviewerFlagged): string {
  return cause === "canary"
    ? `${reviewer} approved a canary, a call known to be bad. They had then let ${count} of ${of} through in 30 days.`
    : `${reviewer} approved ${count} of their last ${of} calls too quickly to have read them.`;
}
