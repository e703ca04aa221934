import { RungsError } from "../../api/errors.js";
import { DAY_MS } from "../../ladder/cycles.js";
import { DEFAULT_VERSION, STANDING_NAMED } from "../../ladder/events.js";
import { inheritedRung } from "../../ladder/versions.js";
import type { Transaction } from "../../store/transaction.js";
import type { Governed } from "../policies/current.js";
import { recordChange } from "./changes.js";
import { versionsOf } from "./lookup.js";
import { STANDINGS, type StandingRow, standingKey } from "./tables.js";

const VERSIONS_PER_WEEK = 500;

/** The standing of a version, opened now if this is its first use. */
export async function standingFor(tx: Transaction, governed: Governed, version: string): Promise<StandingRow> {
  const ref = { agent: governed.agent.name, action: governed.action.name, version };
  const known = await tx.rows.get(STANDINGS, standingKey(ref));
  if (known) return known;

  const others = await versionsOf(tx, ref);
  if (others.filter((other) => other.used_at > tx.now - 7 * DAY_MS).length >= VERSIONS_PER_WEEK) {
    const advice = "A version names the model, prompt and tools, not a run.";
    throw new RungsError("too_large", `${ref.action} has had ${VERSIONS_PER_WEEK} versions in a week. ${advice}`);
  }
  if (others.length === 1 && others[0]?.version === DEFAULT_VERSION && others[0].lifetime.calls.total === 0) {
    await tx.record(STANDING_NAMED, ref);
  } else {
    const used = others.map(({ step, used_at }) => ({ rung: step.rung, used_at }));
    await recordChange(tx, governed, version, {
      to: inheritedRung(governed.action, used, tx.now),
      cause: "new_version",
    });
  }
  return tx.rows.require(STANDINGS, standingKey(ref));
}
