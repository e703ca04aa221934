import * as z from "zod";
import { RungsError } from "../../api/errors.js";
import type { Reviewer, ReviewerAuditInput } from "../../api/oversight.js";
import { authorize } from "../access/roles.js";
import { name, parseInput, prose } from "../input.js";
import type { Session } from "../session.js";
import { REVIEWER_AUDITED } from "./events.js";
import { reviewerView } from "./figures.js";
import { flagOn } from "./flags.js";
import { personOf, REVIEWERS } from "./tables.js";

export const auditInput = z.strictObject({
  reason: prose.refine((text) => text.trim() !== "", "must say what was checked"),
});

/** Clears a flag. The approvals that did not count stay unjudged. */
export async function auditReviewer(
  { store, identity }: Session,
  reviewer: string,
  input: ReviewerAuditInput,
): Promise<Reviewer> {
  // A flag holds for every agent.
  authorize(identity, "administer", null);
  const person = personOf(parseInput(name, reviewer, "name"));
  const { reason } = parseInput(auditInput, input);
  const by = identity.name;
  if (personOf(by) === person) throw new RungsError("forbidden", `${by} may not audit themselves. Ask another admin.`);
  return store.write(async (tx) => {
    const row = await tx.rows.get(REVIEWERS, person);
    if (!row) throw new RungsError("not_found", `Nobody named ${reviewer} has answered a call.`);
    if (await flagOn(tx.rows, by)) throw new RungsError("forbidden", `${by} is flagged, and may not audit anyone.`);
    if (!(await flagOn(tx.rows, reviewer))) throw new RungsError("conflict", `${row.name} is not flagged.`);
    await tx.record(REVIEWER_AUDITED, { reviewer: row.name, by }, { reason });
    // The figures are counted in SQL, which sees only what has been written.
    await tx.rows.flush();
    return reviewerView(tx, row);
  });
}
