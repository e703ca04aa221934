import { RungsError } from "../../api/errors.js";
import { DAY_MS } from "../../ladder/cycles.js";
import { DEFAULT_VERSION, STANDING_NAMED } from "../../ladder/events.js";
import { inheritance } from "../../ladder/versions.js";
import type { Transaction } from "../../store/transaction.js";
import type { Governed } from "../policies/current.js";
import { recordChange } from "./changes.js";
import { isRetired, versionsOf } from "./lookup.js";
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
    const retired: string[] = [];
    for (const other of others) if (await isRetired(tx, other)) retired.push(other.version);
    const used = others.map((state) => ({ state, used_at: state.used_at, retired: retired.includes(state.version) }));
    const { to, climb } = inheritance(governed.action, used, tx.now);
    await recordChange(tx, governed, version, { to, cause: "new_version", inherited: { climb, retired } });
  }
  return tx.rows.require(STANDINGS, standingKey(ref));
}
