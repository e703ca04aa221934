import { reportAnswer } from "../../core/decisions/own-prompt.js";
import { DECISIONS, type DecisionRow } from "../../core/decisions/tables.js";
import type { Session } from "../../core/session.js";
import { DECISION_MADE, type DecisionMade } from "../../gate/events.js";
import { KeyedHash } from "../../ledger/keyed.js";
import { unseal } from "../../store/log.js";
import type { View } from "../../store/transaction.js";
import { actingAgentOf, type Sender } from "./agents.js";
import { type TracedEvent, textIn } from "./records.js";
import type { Taken } from "./tally.js";

export const TOOL_DECISION = "claude_code.tool_decision";
const HOLDS_SEARCHED = 200;

/** Not `config` or `hook`, where no person was asked, nor `user_abort`, where the prompt was closed unanswered. */
const ANSWERS = new Map<string, "approve" | "reject">([
  ["accept user_temporary", "approve"],
  ["accept user_permanent", "approve"],
  ["reject user_reject", "reject"],
]);

export function answerOf({ attributes }: TracedEvent): "approve" | "reject" | undefined {
  return ANSWERS.get(`${textIn(attributes, "decision")} ${textIn(attributes, "source")}`);
}

/** Null unless it is about a call that is still held. */
export async function takeAnswer(
  session: Session,
  sender: Sender,
  event: TracedEvent,
  answer: "approve" | "reject",
): Promise<Taken | null> {
  const row = await session.store.read(async (view) =>
    holdOf(view, await actingAgentOf(view, sender, event), textIn(event.attributes, "tool_use_id")),
  );
  if (!row) return null;
  // Logs are sent seconds late, and that delay must not make a reflex look like a review.
  const review_seconds = Math.max(0, (event.time ?? row.time) - row.time) / 1000;
  await reportAnswer(session, row.id, { answer, review_seconds });
  return "answers";
}

/** Keys are indexed by run, and the event does not name the run: a hook starts one for each turn. */
async function holdOf(view: View, agent: string, id: string | null): Promise<DecisionRow | undefined> {
  if (id === null) return undefined;
  const key = new KeyedHash(view.head.secret).fingerprint("key", id);
  const latest = "queue = 'held' AND agent = ? AND canary IS NULL ORDER BY key DESC LIMIT ?";
  for (const row of await view.rows.find(DECISIONS, latest, [agent, HOLDS_SEARCHED])) {
    if (unseal<DecisionMade>(await view.event(row.seq)).facts.key === key) return row;
    if ((await view.content(DECISION_MADE, row.seq))?.context.tool_use_id === id) return row;
  }
  return undefined;
}
