import type { Identity } from "../../../api/common.js";
import { RungsError } from "../../../api/errors.js";
import { governing } from "../../../core/policies/current.js";
import { requireVisible } from "../../../core/records.js";
import { actionKey, CAUGHT, RECENT_CYCLES, trustBookOf } from "../../../core/scores/tables.js";
import { evalsOf } from "../../../core/standings/evals.js";
import { isRetired } from "../../../core/standings/lookup.js";
import { STANDINGS, standingKey } from "../../../core/standings/tables.js";
import type { ChallengeState } from "../../../ladder/challenges/state.js";
import { type TakeOver, takeOverOf } from "../../../ladder/challenges/take-over.js";
import { pairScorers } from "../../../ladder/challenges/test.js";
import type { StandingRef } from "../../../ladder/events.js";
import type { View } from "../../../store/transaction.js";
import { definitionFor } from "../ledger/lookup.js";
import { CHALLENGES } from "./tables.js";

export function requireChallenge(view: View, identity: Identity, id: string): Promise<ChallengeState> {
  return requireVisible(view, identity, CHALLENGES, "challenge", id);
}

export async function requireOpen(view: View, identity: Identity, id: string): Promise<ChallengeState> {
  const state = await requireChallenge(view, identity, id);
  if (!state.end) return state;
  throw new RungsError("conflict", `The challenge ${id} has ended. ${describeEnd(state.end)}`);
}

export function describeEnd(end: NonNullable<ChallengeState["end"]>): string {
  if (end.status === "won") return `The challenger took over, with the receipt ${end.receipt}.`;
  return end.status === "void" ? `It is void, since ${end.why}.` : `It was withdrawn ${end.why}.`;
}

export function challengerOf({ agent, action, challenger }: ChallengeState): StandingRef {
  return { agent, action, version: challenger };
}

export async function scorersFor(view: View, state: ChallengeState): Promise<ReturnType<typeof pairScorers>> {
  const definition = await definitionFor(view, state);
  return definition ? pairScorers(await trustBookOf(view.rows, state), definition) : null;
}

/** Null where the action has left the policy. */
export async function prospectOf(view: View, state: ChallengeState): Promise<TakeOver | null> {
  const { rows } = view;
  const governed = await governing(view, state);
  if (!governed) return null;
  const ref = challengerOf(state);
  const takeOver = takeOverOf(state, {
    action: governed.action,
    challenger: await rows.require(STANDINGS, standingKey(ref)),
    incumbent: await rows.require(STANDINGS, standingKey({ ...ref, version: state.incumbent })),
    evals: await evalsOf(view, ref),
    recent: (await rows.get(RECENT_CYCLES, standingKey(ref)))?.cycles ?? [],
    caught: (await rows.get(CAUGHT, actionKey(ref)))?.caught ?? [],
    vouching: (await scorersFor(view, state)) !== null,
  });
  for (const version of [state.challenger, state.incumbent]) {
    if (await isRetired(view, { ...ref, version }))
      takeOver.blockers.push({ code: "retired", message: `version ${version} is retired` });
  }
  return takeOver;
}
