import type { BoardResult, BoardResultInput } from "../../../api/board-records.js";
import { RungsError } from "../../../api/errors.js";
import { authorize } from "../../../core/access/roles.js";
import { parseInput } from "../../../core/input.js";
import { currentPolicy, requireAction, requireAgent } from "../../../core/policies/current.js";
import type { Session } from "../../../core/session.js";
import { holdCauses } from "../../../ladder/board-verdict.js";
import { BOARD_RECORDED, type BoardRecorded } from "../../../ladder/evals/events.js";
import { equipmentOf, type Setup, setupChange, setupOf } from "../../../ladder/evals/setup.js";
import { parsePolicy } from "../../../policy/load.js";
import { findAction, findAgent } from "../../../policy/match.js";
import type { Policy } from "../../../policy/policy.js";
import type { View } from "../../../store/transaction.js";
import { noteEvaluator } from "./evaluators.js";
import { queueTraces } from "./queue-traces.js";
import { reconsider } from "./reconsider.js";
import { resultView } from "./results.js";
import { type Draft, refuseOtherSubject, refuseToHideHold } from "./reuse.js";
import { resultInput } from "./shapes.js";
import { FILES, fileKey, RESULTS } from "./tables.js";
import { requirePast } from "./times.js";

/** How far back to look for the evaluator that an action last had. */
const RECENT_RESULTS = 50;

export async function recordBoardResult({ store, identity }: Session, input: BoardResultInput): Promise<BoardResult> {
  authorize(identity, "record board results");
  const given = parseInput(resultInput, input);
  const { agent, version, files, model = null, system = null, warnings = [] } = given;
  authorize(identity, "record board results", agent);
  const gradedUnder = given.policy === undefined ? null : parsePolicy(given.policy, "policy");
  const by = identity.name;

  return store.write(async (tx) => {
    const actions: BoardRecorded["actions"] = [];
    for (const { action, figures, defects = [] } of given.actions) {
      const setup = await agreedSetup(tx, { agent, action }, gradedUnder);
      actions.push({ action, figures, verdict: holdCauses(figures).length === 0 ? "promote" : "hold", setup, defects });
    }
    const keys = new Set(files.map(({ sha256 }) => fileKey({ agent, sha256, system })));
    const known = await tx.rows.getMany(FILES, [...keys]);
    const seen = known.filter((file) => file !== undefined);
    const equipment = equipmentOf(await requireAgent(tx, agent));
    const times = timesOf(
      tx,
      given,
      known.map((file) => file?.time ?? tx.now),
    );
    const draft = { by, agent, version, model, system, equipment, ...times, files, warnings: warnings.length, actions };
    refuseOtherSubject(draft, seen);
    await refuseToHideHold(tx, draft, seen);

    const evaluator = await noteEvaluator(tx, { agent, by, digests: given.evaluator }, await lastEvaluator(tx, draft));
    const earlier_evaluators = [...new Set(seen.flatMap((file) => file.evaluators))].filter((id) => id !== evaluator);
    const recorded = { result: tx.newId("brd"), ...draft, evaluator, earlier_evaluators };
    await tx.record(BOARD_RECORDED, recorded, warnings.length > 0 ? { warnings } : undefined);
    await queueTraces(tx, recorded, given.traces ?? []);
    await reconsider(tx, agent, version);
    return resultView(tx, await tx.rows.require(RESULTS, recorded.result));
  });
}

/** `recorded` is when each file was first recorded, which stands in for times that the trials lack. */
function timesOf(
  view: View,
  { ran_at, ran_until }: BoardResultInput,
  recorded: number[],
): Pick<Draft, "tested_at" | "tested_until"> {
  const past = (iso?: string): number =>
    iso === undefined ? view.now : requirePast(view, iso, "The time of the trials");
  return {
    tested_at: Math.min(past(ran_at), ...recorded),
    tested_until: Math.min(past(ran_until), Math.max(...recorded)),
  };
}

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

async function lastEvaluator(view: View, { agent, actions }: Draft): Promise<string | null> {
  const names = new Set(actions.map(({ action }) => action));
  const recent = await view.rows.find(RESULTS, "agent = ? ORDER BY key DESC LIMIT ?", [agent, RECENT_RESULTS]);
  return recent.find((result) => result.actions.some(({ action }) => names.has(action)))?.evaluator ?? null;
}
