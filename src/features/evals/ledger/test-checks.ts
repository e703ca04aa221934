import * as z from "zod";
import type { CheckRecall } from "../../../api/evals.js";
import { authorize } from "../../../core/access/roles.js";
import { askUrls, runChecks, type UrlAnswers } from "../../../core/decisions/checks.js";
import { name, parseInput } from "../../../core/input.js";
import { requireAction } from "../../../core/policies/current.js";
import type { Session } from "../../../core/session.js";
import { promoteOrAnnounce } from "../../../core/standings/earning.js";
import { versionsOf } from "../../../core/standings/lookup.js";
import { type ActionRef, CHECKS_TESTED } from "../../../ladder/scores/events.js";
import { catchOf, checkRecall } from "../../../ladder/scores/holds.js";
import type { ActionPolicy, KnownFailure } from "../../../policy/policy.js";
import { mapBounded } from "../map-bounded.js";

const AT_ONCE = 20;

export const actionInput = z.strictObject({ agent: name, action: name });

export async function testChecks({ store, identity }: Session, input: ActionRef): Promise<CheckRecall> {
  authorize(identity, "run evals");
  const ref = parseInput(actionInput, input);
  authorize(identity, "run evals", ref.agent);
  const { action } = await store.read((view) => requireAction(view, ref));
  const { known_failures = [] } = action;
  const caught = (
    await mapBounded(known_failures, AT_ONCE, (failure) => caughtByUrls(ref.agent, action, failure))
  ).flat();

  return store.write(async (tx) => {
    await tx.record(CHECKS_TESTED, { ...ref, by: identity.name, caught });
    for (const standing of await versionsOf(tx, ref)) await promoteOrAnnounce(tx, standing);
    return { ...ref, failures: checkRecall((await requireAction(tx, ref)).action, caught) };
  });
}

/** Each URL is asked exactly as the gate would ask it. One that gives no answer has caught nothing. */
async function caughtByUrls(agent: string, action: ActionPolicy, failure: KnownFailure): Promise<string[]> {
  const answers: UrlAnswers = new Map();
  await askUrls(runChecks(agent, action, failure, answers).pending, answers);
  const failed = runChecks(agent, action, failure, answers).results.filter(({ status }) => status === "failed");
  return action.checks
    .filter((check) => "url" in check && failed.some(({ name }) => name === check.name))
    .map((check) => catchOf(failure, check));
}
