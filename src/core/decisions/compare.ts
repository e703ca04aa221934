import * as z from "zod";
import type { JsonObject } from "../../api/common.js";
import type { ComparisonInput, Decision } from "../../api/decisions.js";
import { RungsError } from "../../api/errors.js";
import { snapshotObject } from "../../api/json.js";
import { DECISION_MADE } from "../../gate/events.js";
import { Redaction } from "../../gate/redaction.js";
import { canonical } from "../../ledger/json.js";
import { authorize } from "../access/roles.js";
import { name, parseInput, prose } from "../input.js";
import type { Session } from "../session.js";
import { callText, fingerprintOf } from "./fingerprints.js";
import { authorOf, judgeCalls } from "./judging.js";
import { requireDecision } from "./read.js";
import { fieldsToRedactOf } from "./secrets.js";
import { DECISIONS } from "./tables.js";
import { decisionViewFor } from "./view.js";

export const comparisonInput = z.strictObject({
  actual: z.strictObject({ tool: name.optional(), args: z.unknown() }).nullable(),
  ignore: z.array(name).max(100).optional(),
  reason: prose.optional(),
});

export async function compare({ store, identity }: Session, id: string, input: ComparisonInput): Promise<Decision> {
  authorize(identity, "record outcomes");
  const { ignore = [], reason, ...given } = parseInput(comparisonInput, input);
  const done = given.actual && { tool: given.actual.tool, args: snapshotObject(given.actual.args, "actual.args") };
  return store.write(async (tx) => {
    const row = await requireDecision(tx, identity, id);
    const proposed = (await tx.content(DECISION_MADE, row.seq))?.args;
    if (!proposed) throw new RungsError("conflict", `The arguments of ${id} were erased, so they cannot be compared.`);

    let differences = ["the person did nothing"];
    let actual = null;
    if (done) {
      const redaction = new Redaction(await fieldsToRedactOf(tx, row));
      actual = { tool: done.tool ?? row.tool, args: redaction.maskObject(done.args) };
      differences =
        actual.tool === row.tool ? differingFields(proposed, actual.args) : [`the person used ${actual.tool}`];
      // Redacted values are gone, but the fingerprint covers them. It can speak only when all else is the same.
      if (differences.length === 0 && fingerprintOf(tx, callText(row.tool, done.args)) !== row.fingerprint)
        differences = ["a redacted field"];
      differences = differences.filter((field) => !ignore.includes(field));
    }
    const good = differences.length === 0;
    const finding = good
      ? "The same as the person did."
      : `Differs from what the person did: ${differences.join(", ")}.`;
    await judgeCalls(tx, [{ id, good, actual, reason: reason ?? finding, ...authorOf(identity) }]);
    return decisionViewFor(tx, await tx.rows.require(DECISIONS, id), identity);
  });
}

function differingFields(one: JsonObject, other: JsonObject): string[] {
  const text = (args: JsonObject, field: string): string => (Object.hasOwn(args, field) ? canonical(args[field]) : "");
  return Object.keys({ ...one, ...other }).filter((field) => text(one, field) !== text(other, field));
}
