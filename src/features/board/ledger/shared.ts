import * as z from "zod";
import { RungsError } from "../../../api/errors.js";
import { promoteOrAnnounce } from "../../../core/standings/earning.js";
import { STANDINGS } from "../../../core/standings/tables.js";
import { DAY_MS } from "../../../ladder/cycles.js";
import { keyPrefix } from "../../../store/paging.js";
import type { Transaction, View } from "../../../store/transaction.js";

/** What the use cases of results, evaluators, traces and failure modes have in common. */

export const moment = z.iso.datetime({ offset: true });

/** Allows a day, since a time written without its zone can be ahead by most of one. */
export function requirePast({ now }: View, iso: string, what: string): number {
  const time = Date.parse(iso);
  if (time > now + DAY_MS) throw new RungsError("invalid_input", `${what} is in the future: ${iso}.`);
  return Math.min(time, now);
}

/** `evals` may have been all that a promotion was waiting for. */
export async function reconsider(tx: Transaction, agent: string, version?: string): Promise<void> {
  const [range, ...bounds] = keyPrefix(agent);
  for (const standing of await tx.rows.find(STANDINGS, `${range} ORDER BY key`, bounds)) {
    if (standing.stint.bar.evals && (version ?? standing.version) === standing.version)
      await promoteOrAnnounce(tx, standing);
  }
}
