import type { FailureMode } from "../../../api/board-records.js";
import { BOARD_RECORDED, type BoardRecorded } from "../../../ladder/evals/events.js";
import { joinKey } from "../../../ledger/events.js";
import { type Fold, fold } from "../../../store/module.js";
import { keyPrefix } from "../../../store/paging.js";
import { GATE_DEFECTS } from "../report.js";
import { FAILURE_MODE_SET } from "./events.js";
import { FAILURES, type FailureRow, failureKey } from "./tables.js";

/** The most that one result lists for an action. */
export const MAX_DEFECTS = 100;

function unknownMode({ agent, action, defect }: Pick<FailureMode, "agent" | "action" | "defect">): FailureRow {
  const unset = { frequency: null, last_tested: null, measured: null, note: null, set_by: null, mitigation_at: null };
  return { agent, action, defect, mitigation: "open", ...unset };
}

function bandOf(count: number, of: number): FailureMode["frequency"] {
  if (count === 0) return "not_seen";
  return count * 10 >= of ? "frequent" : count * 100 >= of ? "occasional" : "rare";
}

/** Trials that ran before a mitigation say nothing against it. */
function measured(
  row: FailureRow,
  { result, version, tested_at }: BoardRecorded,
  count: number,
  of: number,
): FailureRow {
  const recurred = count > 0 && row.mitigation === "mitigated" && tested_at >= (row.mitigation_at ?? 0);
  return {
    ...row,
    frequency: bandOf(count, of),
    mitigation: recurred ? "open" : row.mitigation,
    last_tested: tested_at,
    measured: { result, version, count, of },
  };
}

export const FAILURE_FOLDS: Fold[] = [
  fold(BOARD_RECORDED, async (rows, { facts }) => {
    const { agent } = facts;
    for (const { action, figures, defects } of facts.actions) {
      const [range, ...bounds] = keyPrefix(joinKey(agent, action));
      const known = new Map((await rows.find(FAILURES, range, bounds)).map((row) => [row.defect, row]));
      for (const { defect, count, of } of defects) {
        rows.put(FAILURES, measured(known.get(defect) ?? unknownMode({ agent, action, defect }), facts, count, of));
        known.delete(defect);
      }
      if (figures.trials === 0 || defects.length >= MAX_DEFECTS) continue;
      // A result says nothing of a defect that only people have seen, or of a gate that it did not measure.
      for (const row of known.values()) {
        const unmeasured = figures.ungated === null && Object.values(GATE_DEFECTS).includes(row.defect);
        if (row.measured && !unmeasured) rows.put(FAILURES, measured(row, facts, 0, defects[0]?.of ?? figures.trials));
      }
    }
  }),

  fold(FAILURE_MODE_SET, async (rows, { seq, time, facts }) => {
    const row = (await rows.get(FAILURES, failureKey(facts))) ?? unknownMode(facts);
    rows.put(FAILURES, {
      ...row,
      frequency: facts.frequency ?? row.frequency,
      mitigation: facts.mitigation ?? row.mitigation,
      mitigation_at: facts.mitigation ? time : row.mitigation_at,
      last_tested: facts.last_tested ?? row.last_tested,
      note: facts.noted ? seq : row.note,
      set_by: facts.by,
    });
  }),
];
