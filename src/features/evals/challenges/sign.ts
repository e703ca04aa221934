import type { Challenge } from "../../../api/challenges.js";
import { RungsError } from "../../../api/errors.js";
import { authorize } from "../../../core/access/roles.js";
import { parseInput, reasonInput, withReason } from "../../../core/input.js";
import { governing, requireAction } from "../../../core/policies/current.js";
import type { Session } from "../../../core/session.js";
import { type Change, recordChange } from "../../../core/standings/changes.js";
import { evalsOf } from "../../../core/standings/evals.js";
import { requireSigner } from "../../../core/standings/promote.js";
import { CHALLENGE_SIGNED, challengeRef } from "../../../ladder/challenges/events.js";
import type { ChallengeState } from "../../../ladder/challenges/state.js";
import { barredFor } from "../../../ladder/evals/rule.js";
import { signersOf } from "../../../ladder/signatures.js";
import { countedIn, stillNeeded } from "../../../policy/quorum.js";
import type { Transaction, View } from "../../../store/transaction.js";
import { challengerOf, prospectOf, requireOpen } from "./lookup.js";
import { currentView } from "./read.js";
import { CHALLENGES } from "./tables.js";

async function dueChange(view: View, state: ChallengeState): Promise<Change | null> {
  const prospect = await prospectOf(view, state);
  if (!prospect?.evidence || prospect.blockers.length > 0) return null;
  return { to: prospect.to, basis: prospect.basis, cause: "challenge", evidence: prospect.evidence };
}

export async function takeOverIfAutomatic(tx: Transaction, id: string): Promise<void> {
  const state = await tx.rows.require(CHALLENGES, id);
  const governed = await governing(tx, state);
  if (state.end || governed?.action.promotion !== "auto") return;
  const change = await dueChange(tx, state);
  if (change) await recordChange(tx, governed, state.challenger, change);
}

export async function signChallenge(
  { store, identity }: Session,
  id: string,
  input: { reason?: string } = {},
): Promise<Challenge> {
  authorize(identity, "sign promotions");
  const { reason } = parseInput(reasonInput, input);
  const by = identity.name;
  return store.write(async (tx) => {
    const state = await requireOpen(tx, identity, id);
    const governed = await requireAction(tx, state);
    const { signers } = governed.action;
    requireSigner(identity, governed.action);
    const change = await dueChange(tx, state);
    if (!change) throw new RungsError("not_earned", (await currentView(tx, id)).summary);

    const evals = await evalsOf(tx, challengerOf(state));
    const did = barredFor(evals, by);
    if (did) throw new RungsError("forbidden", `${by} ${did}, so someone else must sign a take-over that rests on it.`);
    const earlier = signersOf(state.signatures, { to: change.to, grant: false }, tx.now);
    const cosigners = countedIn(signers, earlier).filter((name) => name !== by && !barredFor(evals, name));
    if (stillNeeded(signers, [...cosigners, by]) > 0)
      await tx.record(CHALLENGE_SIGNED, { ...challengeRef(state), to: change.to, by }, withReason(reason));
    else await recordChange(tx, governed, state.challenger, { ...change, by, cosigners, reason });
    return currentView(tx, id);
  });
}
