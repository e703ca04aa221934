import * as z from "zod";
import type { PairInput, PairsAdded } from "../../../api/challenges.js";
import type { Json } from "../../../api/common.js";
import { RungsError } from "../../../api/errors.js";
import { authorize } from "../../../core/access/roles.js";
import { fieldsToRedact } from "../../../core/decisions/secrets.js";
import { name, parseInput } from "../../../core/input.js";
import { requireAction } from "../../../core/policies/current.js";
import { json } from "../../../core/route.js";
import type { Session } from "../../../core/session.js";
import { Redaction } from "../../../gate/redaction.js";
import { challengeRef, PAIR_ADDED, type PairAdded } from "../../../ladder/challenges/events.js";
import type { ChallengeState } from "../../../ladder/challenges/state.js";
import { canonical } from "../../../ledger/json.js";
import { HIDDEN_FIELDS, withoutFields } from "../../../policy/evals.js";
import type { Transaction } from "../../../store/transaction.js";
import { definitionFor } from "../ledger/lookup.js";
import { requireOpen } from "./lookup.js";
import { currentView } from "./read.js";
import { MAX_PAIRS, PAIRS_AT_ONCE } from "./send.js";
import { inputHash, type Sides, sideOf, sidesOf } from "./sides.js";
import { inputsSpent } from "./tables.js";

const given = json.refine((value) => value !== undefined);
const pairInput = z.union(
  [
    z.strictObject({ input: given, incumbent: given, challenger: given }),
    z.strictObject({ decision: name, challenger: given }),
    z.strictObject({ decisions: z.strictObject({ incumbent: name, challenger: name }) }),
  ],
  "must have input, incumbent and challenger; or decision and challenger; or decisions, with one of each version",
);
export const pairsInput = z.strictObject({ pairs: z.array(pairInput).min(1).max(PAIRS_AT_ONCE) });

export async function addChallengePairs(
  { store, identity }: Session,
  id: string,
  input: PairInput[],
): Promise<PairsAdded> {
  authorize(identity, "run evals");
  const { pairs } = parseInput(pairsInput, { pairs: input });
  const added = await store.write(async (tx) => {
    const state = await requireOpen(tx, identity, id);
    const sides: Sides[] = [];
    for (const pair of pairs) sides.push(await sidesOf(tx, state, pair));
    return recordPairs(tx, state, sides, identity.name);
  });
  return { added, repeated: pairs.length - added, challenge: await store.read((view) => currentView(view, id)) };
}

/** Blinds and records those whose input is new. Returns how many that is. */
export async function recordPairs(
  tx: Transaction,
  state: ChallengeState,
  pairs: readonly Sides[],
  by: string,
): Promise<number> {
  const isSpent = await inputsSpent(tx.rows, state);
  const fresh = new Map<string, Sides>();
  for (const pair of pairs) {
    const input = inputHash(tx, pair.input);
    if (!fresh.has(input) && !(await isSpent(input))) fresh.set(input, pair);
  }
  if (state.marks.length + fresh.size > MAX_PAIRS)
    throw new RungsError(
      "too_large",
      `A challenge takes at most 10,000 pairs, and this one has ${state.marks.length}.`,
    );

  const { agent, action } = await requireAction(tx, state);
  const redaction = new Redaction(fieldsToRedact(agent, action));
  const chosen = (await definitionFor(tx, state))?.hide;
  // Fields are sorted, since a version's habitual order would give it away.
  const shown = (value: Json, hide: readonly string[]): Json =>
    JSON.parse(canonical(withoutFields(redaction.mask(value), hide)));
  let position = state.marks.length;
  for (const [input, pair] of fresh) {
    const side = sideOf(tx, { challenge: state.challenge, input });
    const [a, b] = side === "a" ? [pair.challenger, pair.incumbent] : [pair.incumbent, pair.challenger];
    // A call's `version` or `agent` is an argument, which may be the very thing that is wrong.
    const hide = chosen ?? (pair.decisions.length > 0 ? [] : HIDDEN_FIELDS);
    await tx.record(
      PAIR_ADDED,
      {
        ...challengeRef(state),
        position: position++,
        by,
        input,
        decisions: pair.decisions,
        missing: missingFrom(pair),
      },
      { input: shown(pair.input, []), a: shown(a, hide), b: shown(b, hide) },
    );
  }
  return fresh.size;
}

function missingFrom({ incumbent, challenger }: Sides): PairAdded["missing"] {
  if (challenger === null) return incumbent === null ? "both" : "challenger";
  return incumbent === null ? "incumbent" : null;
}
