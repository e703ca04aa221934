import type { AppliedPolicy } from "../../api/administration.js";
import { DEFAULT_VERSION } from "../../ladder/events.js";
import { isAbove } from "../../ladder/rungs.js";
import { isSameBar } from "../../ladder/terms.js";
import type { Policy } from "../../policy/policy.js";
import type { Transaction } from "../../store/transaction.js";
import type { Governed } from "../policies/current.js";
import { actOnAllAlarms } from "./alarms.js";
import { recordChange, startAttempt, termsFor } from "./changes.js";
import { capAction } from "./critical.js";
import { promoteOrAnnounce } from "./earning.js";
import { versionsOf } from "./lookup.js";
import { refOf, STANDINGS, type StandingRow, standingKey } from "./tables.js";

type Effects = AppliedPolicy["effects"];

/** Brings every standing under a policy that was just recorded. An action that it drops keeps its standings. */
export async function reconcileStandings(
  tx: Transaction,
  policy: Policy,
  policy_version: number,
  by: string,
): Promise<Effects> {
  const effects: Effects = [];
  for (const agent of policy.agents) {
    for (const action of agent.actions)
      effects.push(...(await reconcileAction(tx, { agent, action, policy_version }, by)));
  }
  return effects;
}

async function reconcileAction(tx: Transaction, governed: Governed, by: string): Promise<Effects> {
  const { start, ceiling } = governed.action;
  const ref = { agent: governed.agent.name, action: governed.action.name };
  const before = await versionsOf(tx, ref);
  if (before.length === 0) {
    await recordChange(tx, governed, DEFAULT_VERSION, { to: start, cause: "start", by });
    return [{ ...ref, version: DEFAULT_VERSION, effect: "started" }];
  }
  // One version's demotion can take others with it, so each step looks every standing up afresh.
  const forEach = async (step: (standing: StandingRow) => Promise<unknown>): Promise<void> => {
    for (const each of before) await step(await tx.rows.require(STANDINGS, standingKey(each)));
  };

  const owing = before.find((standing) => standing.owes_cap);
  await forEach(async ({ step, version }) => {
    if (isAbove(step.rung, ceiling)) await recordChange(tx, governed, version, { to: ceiling, cause: "ceiling", by });
  });
  // Alarms are read under the old bar before a new one can end the stint, and then under the new.
  await forEach((standing) => actOnAllAlarms(tx, standing));
  await forEach((standing) => refreezeIfChanged(tx, governed, standing));
  if (owing?.owes_cap) await capAction(tx, owing, owing.owes_cap);

  const effects: Effects = [];
  for (const was of before) {
    const now = await tx.rows.require(STANDINGS, standingKey(was));
    if (now.step.rung !== was.step.rung) effects.push({ ...refOf(was), effect: "demoted" });
    else if (now.attempt.id !== was.attempt.id) effects.push({ ...refOf(was), effect: "new_attempt" });
  }
  await forEach((standing) => promoteOrAnnounce(tx, standing));
  return effects;
}

async function refreezeIfChanged(tx: Transaction, governed: Governed, standing: StandingRow): Promise<void> {
  const terms = termsFor(governed, standing.step.rung);
  const cause =
    (!isSameBar(terms.bar, standing.stint.bar) && "bar") ||
    (terms.covers !== standing.attempt.covers && "covers") ||
    (terms.target !== standing.attempt.target && "target");
  if (cause) await startAttempt(tx, governed, standing, cause);
  if (cause === "bar") await actOnAllAlarms(tx, await tx.rows.require(STANDINGS, standingKey(standing)));
}
