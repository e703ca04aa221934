import type { Page } from "../../api/common.js";
import type { Decision } from "../../api/decisions.js";
import { paragraphs, type Row, table } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { time } from "../terminal/words.js";
import { columns, excerpt } from "../terminal/wrap.js";
import { judgmentLabel, stateLabel, UNPROTECTED } from "./labels.js";
import { moreView } from "./more.js";

export function decisionsView({ items, next }: Page<Decision>, whenEmpty: string): Text[] {
  if (items.length === 0) return [whenEmpty];
  return paragraphs(table(["ID", "STATE", "ACTION", "TIME", "AGENT"], items.map(rowOf)), moreView(next));
}

export function unknownView(unknown: Page<Decision>): Text[] {
  return paragraphs(
    decisionsView(unknown, "No call has an unknown outcome."),
    unknown.items.length > 0 ? ["Find out what each call did, then: rungs settle ID succeeded|failed"] : [],
  );
}

function rowOf(decision: Decision): Row {
  const { id, agent, action, tool, state, rollback, would, evidence } = decision;
  const call = `${tool} ${decision.erased ? "(erased)" : JSON.stringify(decision.args)}`;
  const notes: Text[] = [toned("dim", excerpt(call, columns() - 2))];
  if (decision.mode === "observe")
    notes.push([UNPROTECTED, would ? `; enforced, the verdict would be ${would.verdict}` : ""]);
  if (state === "denied" || decision.canary) notes.push(toned("dim", decision.reason));
  else if (rollback !== null) notes.push(toned("dim", `Rollback: ${rollback}`));
  const judged = typeof evidence?.good === "boolean" ? [", ", judgmentLabel(evidence.good)] : "";
  return { cells: [id, [stateLabel(state), judged], action ?? "(none)", time(decision.time), agent], notes };
}
