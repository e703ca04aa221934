import type { BoardResult, BoardResultInput } from "../../../api/board-records.js";
import { RungsError } from "../../../api/errors.js";
import { authorize } from "../../../core/access/roles.js";
import { parseInput } from "../../../core/input.js";
import { currentPolicy, requireAction } from "../../../core/policies/current.js";
import type { Session } from "../../../core/session.js";
import { resultsOf } from "../../../core/standings/evals.js";
import { holdCauses } from "../../../ladder/board-verdict.js";
import { BOARD_RECORDED, type BoardRecorded } from "../../../ladder/evals/events.js";
import { type Setup, setupChange, setupOf } from "../../../ladder/evals/setup.js";
import { rulingResult } from "../../../ladder/evals/state.js";
import { joinKey } from "../../../ledger/events.js";
import { parsePolicy } from "../../../policy/load.js";
import { findAction, findAgent } from "../../../policy/match.js";
import type { Policy } from "../../../policy/policy.js";
import type { View } from "../../../store/transaction.js";
import { noteEvaluator } from "./evaluators.js";
import { queueTraces } from "./queue-traces.js";
import { resultView } from "./results.js";
import { resultInput } from "./shapes.js";
import { reconsider, requirePast } from "./shared.js";
import { FILES, RESULTS } from "./tables.js";

/** How far back to look for the evaluator that an action last had. */
const RECENT_RESULTS = 50;

export async function recordBoardResult({ store, identity }: Session, input: BoardResultInput): Promise<BoardResult> {
  authorize(identity, "record board results");
  const given = parseInput(resultInput, input);
  const { agent, version, files, model = null } = given;
  authorize(identity, "record board results", agent);
  const gradedUnder = given.policy === undefined ? null : parsePolicy(given.policy, "policy");
  const by = identity.name;

  return store.write(async (tx) => {
    const actions: BoardRecorded["actions"] = [];
    for (const { action, figures, defects = [] } of given.actions) {
      const setup = await agreedSetup(tx, { agent, action }, gradedUnder);
      actions.push({ action, figures, verdict: holdCauses(figures).length === 0 ? "promote" : "hold", setup, defects });
    }
    const seen = await tx.rows.getMany(FILES, [...new Set(files.map(({ sha256 }) => joinKey(agent, sha256)))]);
    const ran_at = given.ran_at === undefined ? tx.now : requirePast(tx, given.ran_at, "The time of the trials");
    const tested_at = seen.reduce((first, file) => Math.min(first, file?.time ?? first), ran_at);
    const draft = { by, agent, version, model, tested_at, files, actions };
    await refuseToHideHold(tx, draft, !seen.includes(undefined));

    const evaluator = await noteEvaluator(tx, { agent, by, digests: given.evaluator }, await lastEvaluator(tx, draft));
    const recorded = { result: tx.newId("brd"), ...draft, evaluator };
    await tx.record(BOARD_RECORDED, recorded);
    await queueTraces(tx, recorded, given.traces ?? []);
    await reconsider(tx, agent, version);
    return resultView(tx, await tx.rows.require(RESULTS, recorded.result));
  });
}

type Draft = Omit<BoardRecorded, "result" | "evaluator">;

async function agreedSetup(view: View, ref: { agent: string; action: string }, other: Policy | null): Promise<Setup> {
  const governed = await requireAction(view, ref);
  const setup = setupOf({ ...governed, policy: (await currentPolicy(view))?.policy ?? { agents: [] } });
  if (!other) return setup;
  const agent = findAgent(other, ref.agent);
  const action = agent && findAction(agent, ref.action);
  const change = action ? setupChange(setupOf({ policy: other, agent, action }), setup) : "its actions";
  if (!change) return setup;
  throw new RungsError(
    "conflict",
    `For ${ref.action}, these results were held against a policy that differs from the one in force in ${change}. Apply that policy first, or use the one in force.`,
  );
}

/** The latest result rules, so earlier trials that passed must not be recorded over later ones that did not. */
async function refuseToHideHold(view: View, draft: Draft, nothingNew: boolean): Promise<void> {
  const results = await resultsOf(view.rows, draft);
  const files = new Set(draft.files.map(({ sha256 }) => sha256));
  for (const { action, verdict } of draft.actions) {
    const ruling = rulingResult(results, action);
    if (verdict === "hold" || !ruling || holdCauses(ruling.figures).length === 0) continue;
    const newer = draft.tested_at > ruling.tested_at || (draft.tested_at === ruling.tested_at && !nothingNew);
    if (newer || ruling.files.every((file) => files.has(file))) continue;
    throw new RungsError(
      "conflict",
      `Board result ${ruling.result} holds ${action}, and these trials are no newer than its own. Run the suite again.`,
    );
  }
}

async function lastEvaluator(view: View, { agent, actions }: Draft): Promise<string | null> {
  const names = new Set(actions.map(({ action }) => action));
  const recent = await view.rows.find(RESULTS, "agent = ? ORDER BY key DESC LIMIT ?", [agent, RECENT_RESULTS]);
  return recent.find((result) => result.actions.some(({ action }) => names.has(action)))?.evaluator ?? null;
}
