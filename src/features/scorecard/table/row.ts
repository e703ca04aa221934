import { INITIATORS } from "../../../api/runs.js";
import { isMissing } from "../../../formats/columns.js";
import { fault } from "../../../formats/faults.js";
import { foldName } from "../../../formats/names.js";
import { parseFlag, parseOutcome } from "../../../formats/outcome-words.js";
import { blankRecord, type Deeds, MINUTE_MS, plus, type RunRecord, type Touches } from "../record.js";
import { amountIn, countIn, KIND_COLUMNS, type Row, wordIn } from "./cells.js";

/** What the column `amount` is called as a measure. */
export const AMOUNT = "amount";

const NO_CRITERION = new Set(["no", "false", "0", "0.0", "none", "-"]);
const SOME_CRITERION = new Set(["yes", "true", "1", "1.0"]);
const UNSTATED_CRITERION = "The table says that one was set, and does not give it.";

export function recordOf(row: Row): RunRecord {
  if (row.agent === "") throw fault("The row has no agent", "Fill in whose run it was.");
  const record = blankRecord(row.agent, row.run || null);
  record.version = row.version || null;
  record.criterion = criterionOf(row);
  const failed = readOutcome(row, record);
  readPeople(row, record);
  record.deeds = [deedsOf(row)];
  record.cost = amountIn(row, "cost");
  record.judge_cost = amountIn(row, "judge_cost");
  record.unpriced_judging = record.judge_cost === null && foldName(row.judged_by) === "judge";
  record.reworked = parseFlag("reworked", row.reworked) ?? false;
  const [recovery, passed] = [amountIn(row, "recovery_minutes"), countIn(row, "reviews_passed")];
  if (recovery === 0)
    throw fault("recovery_minutes is 0", "Write how long the recovery took, or leave it empty if there was none.");
  if (recovery !== null) record.recoveries_ms.push(recovery * MINUTE_MS);
  else if (failed) record.unrecovered = 1;
  if (passed !== null) record.errors.push(passed);
  return record;
}

function criterionOf({ acceptance }: Row): string | null {
  const word = foldName(acceptance);
  if (isMissing(acceptance) || NO_CRITERION.has(word)) return null;
  return SOME_CRITERION.has(word) ? UNSTATED_CRITERION : acceptance;
}

/** Returns whether it failed. An agent is believed when it says that it did, and never when it says that it did not. */
function readOutcome(row: Row, record: RunRecord): boolean {
  const outcome = parseOutcome(row.outcome);
  const by = wordIn(row, "judged_by", ["person", "judge", "agent", "silence"]);
  if (outcome === null) return false;
  if (outcome !== "good") record.verdict = "bad";
  else if (by === "agent") record.claimed = true;
  else if (by === "silence") record.on_silence = true;
  else record.verdict = "good";
  return outcome !== "good";
}

function readPeople(row: Row, record: RunRecord): void {
  const initiated_by = wordIn(row, "initiated_by", INITIATORS) ?? "unstated";
  const touches: Touches[] = [];
  let named: number | null = null;
  let unknown = false;
  for (const column of Object.keys(KIND_COLUMNS) as (keyof typeof KIND_COLUMNS)[]) {
    const count = countIn(row, column);
    named = plus(named, count);
    // Beside a count, an empty cell is how people write none. NA says that nobody knows.
    unknown ||= count === null && row[column] !== "";
    if (count) touches.push({ kind: KIND_COLUMNS[column], initiated_by, count });
  }
  const total = countIn(row, "touches") ?? (unknown ? null : named);
  const rest = total === null ? 0 : total - (named ?? 0);
  if (rest < 0)
    throw fault(`touches is ${total}, but its kinds add up to ${named}`, "Make touches the total of them all.");
  if (rest > 0) touches.push({ kind: "unstated", initiated_by, count: rest });
  record.touches = total === null ? null : touches;
  record.active_minutes = amountIn(row, "active_minutes");
  record.waiting_minutes = amountIn(row, "waiting_minutes");
  const touched = Boolean(total ?? named);
  if (touched && record.active_minutes === 0)
    throw fault("active_minutes is 0 in a run that people touched", "Write how long they worked, or leave it empty.");
  record.untimed = record.active_minutes === null && (touched || foldName(row.judged_by) === "person");
}

function deedsOf(row: Row): Deeds {
  const [calls, irreversible] = [countIn(row, "calls"), countIn(row, "irreversible_calls")];
  if (calls !== null && irreversible !== null && irreversible > calls)
    throw fault(`irreversible_calls is ${irreversible} of ${calls} calls, a share above 1`, "Count them in calls too.");
  const amount = amountIn(row, "amount");
  const sums = new Map(amount === null ? [] : [[AMOUNT, amount]]);
  return { action: row.action || null, is_read: false, calls, irreversible, sums };
}
