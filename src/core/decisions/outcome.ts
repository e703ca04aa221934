import * as z from "zod";
import type { Decision, OutcomeInput } from "../../api/decisions.js";
import { RungsError } from "../../api/errors.js";
import { authorize } from "../access/roles.js";
import { name, parseInput, prose } from "../input.js";
import type { Session } from "../session.js";
import { authorOf, judgeCalls } from "./judging.js";
import { requireDecision } from "./read.js";
import { DECISIONS } from "./tables.js";
import { decisionViewFor } from "./view.js";

const outcomeFields = {
  good: z.boolean(),
  critical: z.boolean().optional(),
  scores: z
    .record(name, z.number())
    .refine((scores) => Object.keys(scores).length <= 100, "may have at most 100 scores")
    .optional(),
  reason: prose.optional(),
};
const criticalIsBad = z.refine<{ good: boolean; critical?: boolean }>(
  ({ good, critical }) => !(good && critical),
  "A critical outcome cannot be good",
);

export const outcomeInput = z.strictObject(outcomeFields).check(criticalIsBad);
export const outcomesInput = z.array(z.strictObject({ id: name, ...outcomeFields }).check(criticalIsBad)).max(10_000);
export async function recordOutcome({ store, identity }: Session, id: string, input: OutcomeInput): Promise<Decision> {
  authorize(identity, "record outcomes");
  const outcome = parseInput(outcomeInput, input);
  return store.write(async (tx) => {
    await requireDecision(tx, identity, id);
    await judgeCalls(tx, [{ id, ...outcome, ...authorOf(identity) }]);
    return decisionViewFor(tx, await tx.rows.require(DECISIONS, id), identity);
  });
}

export async function recordOutcomes(
  { store, identity }: Session,
  input: (OutcomeInput & { id: string })[],
): Promise<{ recorded: number }> {
  authorize(identity, "record outcomes");
  const outcomes = oneForEachCall(parseInput(outcomesInput, input, "outcomes"));
  return store.write(async (tx) => {
    await tx.rows.getMany(
      DECISIONS,
      outcomes.map(({ id }) => id),
    );
    for (const { id } of outcomes) await requireDecision(tx, identity, id);
    await judgeCalls(
      tx,
      outcomes.map((outcome) => ({ ...outcome, ...authorOf(identity) })),
    );
    return { recorded: outcomes.length };
  });
}

/** A batch has no order, so it cannot correct itself. Repeats that agree are one outcome, and critical wins over bad. */
function oneForEachCall<Outcome extends OutcomeInput & { id: string }>(outcomes: readonly Outcome[]): Outcome[] {
  const byId = new Map<string, Outcome>();
  for (const outcome of outcomes) {
    const earlier = byId.get(outcome.id);
    if (earlier && earlier.good !== outcome.good) {
      const advice = "Keep one, or send the correction in a later batch.";
      throw new RungsError("invalid_input", `outcomes: ${outcome.id} is given as both good and bad. ${advice}`);
    }
    if (outcome.critical || !earlier?.critical) byId.set(outcome.id, outcome);
  }
  return [...byId.values()];
}
