import { RungsError } from "../../api/errors.js";
import { DECISION_ID } from "../../api/telemetry.js";
import { authorize, maySee } from "../../core/access/roles.js";
import { type Judgment, judgeCalls } from "../../core/decisions/judging.js";
import { DECISIONS, type DecisionRow } from "../../core/decisions/tables.js";
import { name as anyName, parseInput } from "../../core/input.js";
import { agentPolicy } from "../../core/policies/current.js";
import { requireMayVouch } from "../../core/reviewers/weigh.js";
import { keyPrefix } from "../../store/paging.js";
import type { Transaction } from "../../store/transaction.js";
import { findAgentOf, type Sender } from "./agents.js";
import { type Explained, findingOf, isNews } from "./findings.js";
import { EVALUATION_RECEIVED, FINDINGS, type Finding, isSameQuestion, LINKS } from "./module.js";
import { callIdOf, decidedByKey, namedDecision, nameOf } from "./names.js";
import { type Item, stated, type TracedEvent } from "./records.js";
import { isFaultOfItem, type Taken } from "./tally.js";

const MAX_FINDINGS = 100;

/** The explanations that came just now, by the decision that they are about. */
type Judged = Map<string, string[]>;

/** All as one batch of outcomes, so that a call's good finding cannot move the ladder before its bad one is read. */
export async function takeEvaluations(
  tx: Transaction,
  sender: Sender,
  events: readonly TracedEvent[],
): Promise<(Taken | RungsError)[]> {
  const judged: Judged = new Map();
  const taken: (Taken | RungsError)[] = [];
  for (const event of events) taken.push(await takeEvaluation(tx, sender, event, judged).catch(faultOfItem));
  await judge(tx, judged);
  return taken;
}

async function takeEvaluation(
  tx: Transaction,
  sender: Sender,
  event: TracedEvent,
  judged: Judged,
): Promise<Taken | RungsError> {
  authorize(sender.identity, "record outcomes");
  const explained = findingOf(event, sender.identity, tx.now);
  // Inherited, since a copy for each of a span's events could hold the write lock for minutes.
  const attributes = Object.setPrototypeOf({ ...event.attributes }, event.carrier?.attributes ?? null);
  const about: Item = { ...event, attributes };
  const direct = await statedDecision(tx, sender, about, event.carrier?.use?.tool ?? null);
  if (direct) return (await addFinding(tx, direct, explained, judged)) ? "outcomes" : "known";

  const call = callIdOf(about);
  const ofOtherWork = event.carrier !== null && event.carrier.use === null;
  if (about.trace === null || (call === null && (about.span === null || ofOtherWork))) {
    const advice = `Emit it in the tool's span, or give it ${DECISION_ID}.`;
    throw new RungsError("invalid_input", `An evaluation is about no tool call. ${advice}`);
  }
  // Only the span's own id is sure to be known, but an event may name a call from another span of the trace.
  const onItsSpan = call === null || event.carrier?.use;
  const name = onItsSpan ? nameOf(tx, "span", about.trace, about.span) : nameOf(tx, "call", about.trace, call);
  const only = stated(about, "rungs.agent");
  if (only !== null) authorize(sender.identity, "record outcomes", parseInput(anyName, only, "rungs.agent"));
  const finding = only === null ? explained.finding : { ...explained.finding, agents: [only] };

  const [range, ...bounds] = keyPrefix(name);
  const links = (await tx.rows.find(LINKS, range, bounds)).filter(({ agent }) => covers(finding, agent));
  // Kept even if the span is known, so that another agent cannot swallow it by sending that span's id first.
  const fresh = await record(tx, { target: name }, finding);
  // Each agent's link stands alone, so that one which is refused keeps the evaluation from no other.
  const taken: (Taken | RungsError)[] = [];
  for (const { decision, vouched } of links) {
    const row = await tx.rows.require(DECISIONS, decision);
    taken.push(await addIfSure(tx, row, vouched, explained, judged).catch(faultOfItem));
  }
  const best = (["outcomes", "known"] as const).find((each) => taken.includes(each));
  return best ?? taken[0] ?? (fresh ? "waiting" : "known");
}

function faultOfItem(error: unknown): RungsError {
  if (isFaultOfItem(error)) return error;
  throw error;
}

async function addIfSure(
  tx: Transaction,
  row: DecisionRow,
  vouched: boolean,
  explained: Explained,
  judged: Judged,
): Promise<Taken> {
  await requireSure(tx, row, vouched);
  if (!vouched && (await wouldClear(tx, row, explained.finding))) {
    const advice = `Give the evaluation ${DECISION_ID}.`;
    throw new RungsError("forbidden", `Only the agent says that a span is of a call that was judged bad. ${advice}`);
  }
  return (await addFinding(tx, row, explained, judged)) ? "outcomes" : "known";
}

/** The decision that the evaluator itself names, by id or by key. */
async function statedDecision(
  tx: Transaction,
  sender: Sender,
  about: Item,
  tool: string | null,
): Promise<DecisionRow | null> {
  if (about.attributes[DECISION_ID] !== undefined) {
    const row = await namedDecision(tx, about);
    if (row && maySee(sender.identity, row.agent)) return row;
    throw new RungsError("not_found", `An evaluation's ${DECISION_ID} names no decision.`);
  }
  const agent = await findAgentOf(tx, sender, about);
  return agent !== null && maySee(sender.identity, agent) ? decidedByKey(tx, agent, about, tool) : null;
}

/** Applies the evaluations that arrived before their span. */
export async function applyWaiting(
  tx: Transaction,
  names: string[],
  row: DecisionRow,
  vouched: boolean,
): Promise<void> {
  const waiting = (await tx.rows.getMany(FINDINGS, names)).flatMap((each) => each?.findings ?? []);
  const judged: Judged = new Map();
  // A refusal is dropped, since the span's sender may be the agent, which must hear nothing of evaluations.
  for (const finding of waiting.filter((each) => covers(each, row.agent)))
    await addIfSure(tx, row, vouched, { finding }, judged).catch(faultOfItem);
  await judge(tx, judged);
}

function covers({ agents }: Finding, agent: string): boolean {
  return agents?.includes(agent) ?? true;
}

/** An agent that could say which decision a span belongs to could steer good evaluations to the calls that need them. */
async function requireSure(tx: Transaction, row: DecisionRow, vouched: boolean): Promise<void> {
  if (vouched || row.span?.apart) return;
  if (row.mode === "observe" && (await agentPolicy(tx, row.agent))?.mode === "observe") return;
  const advice = `Give the evaluation ${DECISION_ID}, or the tool call's id and its run.`;
  throw new RungsError("forbidden", `Only the agent says that a span belongs to an enforced decision. ${advice}`);
}

async function wouldClear(tx: Transaction, row: DecisionRow, finding: Finding): Promise<boolean> {
  if (!finding.good) return false;
  const failed = (await tx.rows.get(FINDINGS, row.id))?.findings.filter(({ good }) => !good) ?? [];
  return failed.length > 0 ? failed.some((each) => isSameQuestion(each, finding)) : row.judgments.judge?.good === false;
}

/** False if it was known. It throws before it records anything. */
async function addFinding(
  tx: Transaction,
  row: DecisionRow,
  { finding, explanation }: Explained,
  judged: Judged,
): Promise<boolean> {
  if (row.action === null)
    throw new RungsError("conflict", "An evaluation is about a call that matched no action, so it counts for nothing.");
  if (finding.good) await requireMayVouch(tx, row, finding.by);
  if (!(await record(tx, { target: row.id, agent: row.agent, decision: row.id }, finding))) return false;
  judged.set(row.id, [...(judged.get(row.id) ?? []), ...(explanation ? [explanation] : [])]);
  return true;
}

async function record(
  tx: Transaction,
  about: { target: string; agent?: string; decision?: string },
  finding: Finding,
): Promise<boolean> {
  const known = (await tx.rows.get(FINDINGS, about.target))?.findings ?? [];
  if (!isNews(finding, known)) return false;
  if (known.length >= MAX_FINDINGS && !known.some((each) => isSameQuestion(each, finding)))
    throw new RungsError("too_large", `A call may have at most ${MAX_FINDINGS} evaluations.`);
  await tx.record(EVALUATION_RECEIVED, { ...about, ...finding });
  return true;
}

/** A call is good only if every evaluation of it is. */
async function judge(tx: Transaction, judged: Judged): Promise<void> {
  const judgments: Judgment[] = [];
  for (const [id, explanations] of judged) {
    const { findings } = await tx.rows.require(FINDINGS, id);
    const failed = findings.filter(({ good }) => !good);
    const deciding = failed.length > 0 ? failed : findings;
    const names = [...new Set(deciding.map(({ name }) => name))].sort().join(", ");
    const scores = findings.flatMap(({ name, score }) => (score === null ? [] : [[name, score] as const]));
    judgments.push({
      id,
      // Whoever forwards it, it is a judge's word, and a person's overrules it.
      source: "judge",
      by: deciding.at(-1)?.by ?? null,
      good: failed.length === 0,
      critical: failed.some(({ critical }) => critical),
      scores: scores.length > 0 ? Object.fromEntries(scores) : undefined,
      reason: [`${failed.length > 0 ? "Failed" : "Passed"} ${names}.`, ...explanations.slice(0, 4)].join(" "),
    });
  }
  if (judgments.length > 0) await judgeCalls(tx, judgments);
}
