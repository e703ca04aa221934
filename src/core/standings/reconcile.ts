import type { AppliedPolicy } from "../../api/administration.js";
import { DEFAULT_VERSION } from "../../ladder/events.js";
import { isAbove } from "../../ladder/rungs.js";
import { isSameBar } from "../../ladder/terms.js";
import type { Policy } from "../../policy/policy.js";
import type { Transaction } from "../../store/transaction.js";
import type { Governed } from "../policies/current.js";
import { recordChange, startAttempt, termsFor } from "./changes.js";
import { capAction } from "./critical.js";
import { promoteOrAnnounce } from "./earning.js";
import { versionsOf } from "./lookup.js";
import { refOf, type StandingRow } from "./tables.js";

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
    for (const action of agent.actions) {
      const governed = { agent, action, policy_version };
      const ref = { agent: agent.name, action: action.name };
      const standings = await versionsOf(tx, ref);
      if (standings.length === 0) {
        await recordChange(tx, governed, DEFAULT_VERSION, { to: action.start, cause: "start", by });
        effects.push({ ...ref, version: DEFAULT_VERSION, effect: "started" });
      }
      for (const standing of standings) {
        const effect = await reconcile(tx, governed, standing, by);
        if (effect) effects.push({ ...refOf(standing), effect });
      }
      const owing = standings.find((standing) => standing.owes_cap);
      if (owing?.owes_cap) await capAction(tx, owing, owing.owes_cap);
    }
  }
  return effects;
}

async function reconcile(
  tx: Transaction,
  governed: Governed,
  standing: StandingRow,
  by: string,
): Promise<Effects[number]["effect"] | null> {
  const { ceiling } = governed.action;
  if (isAbove(standing.step.rung, ceiling)) {
    await recordChange(tx, governed, standing.version, { to: ceiling, cause: "ceiling", by });
    return "demoted";
  }
  const terms = termsFor(governed, standing.step.rung);
  const cause =
    (!isSameBar(terms.bar, standing.stint.bar) && "bar") ||
    (terms.covers !== standing.attempt.covers && "covers") ||
    (terms.target !== standing.attempt.target && "target");
  if (cause) await startAttempt(tx, governed, standing, cause);
  else await promoteOrAnnounce(tx, standing);
  return cause ? "new_attempt" : null;
}
