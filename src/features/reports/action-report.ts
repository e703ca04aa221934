import * as z from "zod";
import type { Identity } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";
import type { ActionRef, ActionReport, LimitUse, Overrides } from "../../api/reports.js";
import { authorize } from "../../core/access/roles.js";
import { usedOf } from "../../core/decisions/meters.js";
import { DECISIONS } from "../../core/decisions/tables.js";
import { decisionViewFor } from "../../core/decisions/view.js";
import { name, parseInput } from "../../core/input.js";
import { type Governed, requireAction } from "../../core/policies/current.js";
import type { Session } from "../../core/session.js";
import { STANDINGS, standingKey } from "../../core/standings/tables.js";
import { unscaled } from "../../gate/limits.js";
import { countRows } from "../../store/paging.js";
import type { View } from "../../store/transaction.js";
import { OverridePatterns } from "./patterns.js";
import { periodsOf } from "./periods.js";

const LATEST_CALLS = 5000;
const LATEST_BAD = 200;
const MAX_CHARACTERS_READ = 16 * 1024 * 1024;
const OF_STANDING = "action = ? AND agent = ? AND version = ? AND canary IS NULL";

export const actionRef = z.strictObject({ agent: name, action: name, version: name });

export async function getActionReport({ store, identity }: Session, input: ActionRef): Promise<ActionReport> {
  authorize(identity, "read evidence");
  const ref = parseInput(actionRef, input);
  authorize(identity, "read evidence", ref.agent);
  return store.read(async (view) => {
    const governed = await requireAction(view, ref);
    const standing = await view.rows.get(STANDINGS, standingKey(ref));
    if (!standing) throw new RungsError("not_found", `Version ${ref.version} has not used ${ref.action}.`);
    return {
      ...ref,
      periods: await periodsOf(view, standing),
      limits: await limitsOf(view, governed),
      overrides: await overridesOf(view, identity, ref),
    };
  });
}

async function limitsOf(view: View, { agent, action }: Governed): Promise<LimitUse[]> {
  const used = await usedOf(view, agent.name, action, undefined);
  return action.limits.map(({ sum, max, per }, index) =>
    per === "run"
      ? { sum, max, window_ms: null, used: null }
      : { sum, max, window_ms: per, used: unscaled(used[index] ?? 0n) },
  );
}

async function overridesOf(view: View, identity: Identity, { agent, action, version }: ActionRef): Promise<Overrides> {
  const names = [action, agent, version];
  const latest = `SELECT key FROM decisions WHERE ${OF_STANDING} ORDER BY key DESC LIMIT ${LATEST_CALLS}`;
  // Rows hold facts alone, and no name in them can hold a bare quote.
  const clause = `key IN (${latest}) AND doc LIKE '%"good":false%' ORDER BY key DESC LIMIT ${LATEST_BAD}`;
  const bad = await view.rows.find(DECISIONS, clause, names);
  const patterns = new OverridePatterns();
  let oldest: string | undefined;
  for (const [index, row] of bad.entries()) {
    patterns.add(await decisionViewFor(view, row, identity));
    if (index + 1 < LATEST_BAD && view.rows.charactersRead < MAX_CHARACTERS_READ) continue;
    oldest = row.id;
    break;
  }
  // The denominator reaches back exactly as far as the calls that were read.
  return patterns.result(
    await countRows(
      view.connection,
      DECISIONS,
      [
        [OF_STANDING, ...names],
        ["key >= ?", oldest],
      ],
      LATEST_CALLS,
    ),
  );
}
