import * as z from "zod";
import type { Challenge, ChallengeInput } from "../../../api/challenges.js";
import { RungsError } from "../../../api/errors.js";
import { authorize } from "../../../core/access/roles.js";
import { name, parseInput, prose, reasonInput, withReason } from "../../../core/input.js";
import { requireAction } from "../../../core/policies/current.js";
import type { Session } from "../../../core/session.js";
import { recordChange } from "../../../core/standings/changes.js";
import { VERSION_ADDED } from "../../../core/standings/events.js";
import { isRetired, versionsOf } from "../../../core/standings/lookup.js";
import type { StandingRow } from "../../../core/standings/tables.js";
import { CHALLENGE_OPENED, CHALLENGE_WITHDRAWN, challengeRef } from "../../../ladder/challenges/events.js";
import { attemptAfter } from "../../../ladder/challenges/state.js";
import { isAbove, successFor } from "../../../ladder/rungs.js";
import { someOf } from "../../../policy/wording.js";
import type { View } from "../../../store/transaction.js";
import { requireOpen } from "./lookup.js";
import { currentView } from "./read.js";
import { challengesOf, latestChallenge } from "./tables.js";

const DEFAULT_MARGIN = 0.05;

export const challengeInput = z
  .strictObject({
    agent: name,
    action: name,
    challenger: name,
    incumbent: name.optional(),
    margin: z.number().min(0.005).max(0.25).optional(),
    reason: prose.optional(),
  })
  .refine(({ challenger, incumbent }) => challenger !== incumbent, "A version cannot challenge itself");

export async function openChallenge({ store, identity }: Session, input: ChallengeInput): Promise<Challenge> {
  authorize(identity, "administer");
  const { agent, action, challenger, margin = DEFAULT_MARGIN, reason, ...given } = parseInput(challengeInput, input);
  authorize(identity, "administer", agent);
  const by = identity.name;
  return store.write(async (tx) => {
    const governed = await requireAction(tx, { agent, action });
    const ref = { agent, action, version: challenger };
    if (await isRetired(tx, ref)) throw new RungsError("conflict", `Version ${challenger} is retired.`);
    const latest = await latestChallenge(tx.rows, ref);
    if (latest && !latest.end)
      throw new RungsError(
        "conflict",
        `Version ${challenger} has the open challenge ${latest.challenge}. Withdraw it first.`,
      );

    const standings = await versionsOf(tx, ref);
    const own = standings.find(({ version }) => version === challenger);
    const rivals = standings.filter((each) => each !== own);
    const { version: incumbent, step } = await chooseIncumbent(tx, action, rivals, given.incumbent);
    if (own && isAbove(own.step.rung, step.rung))
      throw new RungsError("conflict", `Version ${challenger} is ${own.step.rung}, which is above ${incumbent}.`);

    const challenge = tx.newId("chl");
    const { bar } = governed.action;
    const terms = { rung: step.rung, success: successFor(bar, step.rung), margin, confidence: bar.confidence };
    const attempt = attemptAfter(await challengesOf(tx.rows, ref), { challenger, incumbent });
    await tx.record(VERSION_ADDED, { agent, version: challenger, by });
    await tx.record(
      CHALLENGE_OPENED,
      { agent, action, challenge, challenger, incumbent, by, ...terms, attempt },
      withReason(reason),
    );
    // Not a demotion, which would take unregistered versions down with it, and the incumbent may be one.
    if (own?.step.rung !== "shadow")
      await recordChange(tx, governed, challenger, { to: "shadow", cause: "challenge", by });
    return currentView(tx, challenge);
  });
}

/** Without a name: the only version that has a rung to take over. */
async function chooseIncumbent(
  view: View,
  action: string,
  rivals: StandingRow[],
  named: string | undefined,
): Promise<StandingRow> {
  const fit: StandingRow[] = [];
  for (const each of rivals) if (each.step.rung !== "shadow" && !(await isRetired(view, each))) fit.push(each);
  if (fit.length === 0)
    throw new RungsError(
      "conflict",
      `No other version of ${action} is in use above shadow, so there is no rung to take over.`,
    );
  const [chosen, another] = fit.filter(({ version }) => version === (named ?? version));
  if (chosen && !another) return chosen;
  const choice = `In use above shadow: ${someOf(fit.map(({ version }) => version))}.`;
  if (chosen) throw new RungsError("invalid_input", `Say which version of ${action} is the incumbent. ${choice}`);
  throw new RungsError("not_found", `Version ${named} cannot be the incumbent of ${action}. ${choice}`);
}

export async function withdrawChallenge(
  { store, identity }: Session,
  id: string,
  input: { reason?: string } = {},
): Promise<Challenge> {
  authorize(identity, "stop or demote");
  const { reason } = parseInput(reasonInput, input);
  return store.write(async (tx) => {
    const state = await requireOpen(tx, identity, id);
    await tx.record(CHALLENGE_WITHDRAWN, { ...challengeRef(state), by: identity.name }, withReason(reason));
    return currentView(tx, id);
  });
}
