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

/** Finds a hold by the id of its tool use. */
type Holds = (id: string) => DecisionRow | undefined;

/** For the events of one export. It gives null unless an event answers a call that is still held. */
export function answerTaker(session: Session, sender: Sender): (event: TracedEvent) => Promise<Taken | null> {
  const { store } = session;
  const holdsByAgent = new Map<string, Promise<Holds>>();
  return async (event) => {
    const { attributes, time } = event;
    const answer = ANSWERS.get(`${textIn(attributes, "decision")} ${textIn(attributes, "source")}`);
    const id = textIn(attributes, "tool_use_id");
    if (!answer || id === null) return null;
    const agent = await store.inspect((view) => actingAgentOf(view, sender, event));
    const holds = holdsByAgent.get(agent) ?? store.read((view) => holdsOf(view, agent));
    holdsByAgent.set(agent, holds);
    const row = (await holds)(id);
    if (!row) return null;
    // Logs are sent seconds late, and that delay must not make a reflex look like a review.
    const review_seconds = ((time ?? row.time) - row.time) / 1000;
    // That prompt came before the gate was asked, as in front of a proxy, so the tool has not run.
    if (review_seconds < 0) return null;
    await reportAnswer(session, row.id, { answer, review_seconds });
    return "answers";
  };
}

/** Keys are indexed by run, and an event does not name the run. */
async function holdsOf(view: View, agent: string): Promise<Holds> {
  const keyed = new KeyedHash(view.head.secret);
  const byKey = new Map<string | null, DecisionRow>();
  const latest = "queue = 'held' AND agent = ? AND canary IS NULL ORDER BY key DESC LIMIT ?";
  for (const row of (await view.rows.find(DECISIONS, latest, [agent, HOLDS_SEARCHED])).reverse()) {
    byKey.set(unseal<DecisionMade>(await view.event(row.seq)).facts.key, row);
    const id = (await view.content(DECISION_MADE, row.seq))?.context.tool_use_id;
    if (typeof id === "string") byKey.set(keyed.fingerprint("key", id), row);
  }
  return (id) => byKey.get(keyed.fingerprint("key", id));
}
