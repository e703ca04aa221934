import * as z from "zod";
import type { Evaluator, EvaluatorDigests, EvaluatorPart, EvaluatorQuery } from "../../../api/board-records.js";
import type { Page } from "../../../api/common.js";
import { authorize, visibleTo } from "../../../core/access/roles.js";
import { isoTime, name, paging, parseInput, reasonInput, withReason } from "../../../core/input.js";
import { requireVisible, viewedPage } from "../../../core/records.js";
import type { Session } from "../../../core/session.js";
import { EVALUATORS, type EvaluatorRow } from "../../../core/standings/evals.js";
import { EVALUATOR_CHANGED, EVALUATOR_REVOKED, EVALUATOR_SIGNED } from "../../../ladder/evals/events.js";
import { evaluatorState } from "../../../ladder/evals/state.js";
import { sha256 } from "../../../ledger/chain.js";
import { joinKey } from "../../../ledger/events.js";
import type { Filter } from "../../../store/paging.js";
import type { Transaction, View } from "../../../store/transaction.js";
import { reconsider } from "./reconsider.js";

export const evaluatorQuery = z.strictObject({ agent: name.optional(), ...paging });

const PARTS: EvaluatorPart[] = ["tasks", "scoring", "rubric"];

/** The names and order of the rubric's files are no part of it. */
function partOf(digests: EvaluatorDigests, part: EvaluatorPart): string {
  return part === "rubric" ? [...new Set(digests.rubric.map((file) => file.sha256))].sort().join() : digests[part];
}

/** Records a change if these digests are new, or are not those of the evaluator `before`. Returns their id. */
export async function noteEvaluator(
  tx: Transaction,
  { agent, by, digests }: { agent: string; by: string; digests: EvaluatorDigests },
  before: string | null,
): Promise<string> {
  const evaluator = `evl_${sha256(joinKey(agent, ...PARTS.map((part) => partOf(digests, part)))).slice(0, 24)}`;
  if ((before ?? evaluator) === evaluator && (await tx.rows.get(EVALUATORS, evaluator))) return evaluator;
  const earlier = before === null ? null : (await tx.rows.require(EVALUATORS, before)).digests;
  const parts = earlier ? PARTS.filter((part) => partOf(earlier, part) !== partOf(digests, part)) : [];
  await tx.record(EVALUATOR_CHANGED, { evaluator, agent, by, digests, from: before, parts });
  return evaluator;
}

export async function listEvaluators(
  { store, identity }: Session,
  input: EvaluatorQuery = {},
): Promise<Page<Evaluator>> {
  const { agent, ...page } = parseInput(evaluatorQuery, input);
  authorize(identity, "read evidence", agent);
  const filters: Filter[] = [["agent = ?", agent], visibleTo(identity)];
  return store.read((view) => viewedPage(view, EVALUATORS, filters, page, evaluatorView));
}

export function signEvaluator(session: Session, id: string, input?: { reason?: string }): Promise<Evaluator> {
  return act(session, EVALUATOR_SIGNED, id, input);
}

export function revokeEvaluator(session: Session, id: string, input?: { reason?: string }): Promise<Evaluator> {
  return act(session, EVALUATOR_REVOKED, id, input);
}

async function act(
  { store, identity }: Session,
  type: typeof EVALUATOR_SIGNED,
  id: string,
  input: { reason?: string } = {},
): Promise<Evaluator> {
  authorize(identity, "sign evaluators or review traces");
  const { reason } = parseInput(reasonInput, input);
  return store.write(async (tx) => {
    const { evaluator, agent } = await requireVisible(tx, identity, EVALUATORS, "evaluator", id);
    await tx.record(type, { evaluator, agent, by: identity.name }, withReason(reason));
    await reconsider(tx, agent);
    return evaluatorView(tx, await tx.rows.require(EVALUATORS, evaluator));
  });
}

async function evaluatorView(view: View, row: EvaluatorRow): Promise<Evaluator> {
  const history: Evaluator["history"] = [];
  for (const { act, by, time, seq } of row.history) {
    history.push({ act, by, time: isoTime(time), reason: (await view.content(EVALUATOR_SIGNED, seq))?.reason ?? null });
  }
  return {
    id: row.evaluator,
    agent: row.agent,
    state: evaluatorState(history),
    ...structuredClone(row.digests),
    change: { time: isoTime(row.time), by: row.by, from: row.from, parts: [...row.parts] },
    history,
  };
}
