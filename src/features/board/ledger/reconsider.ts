import { promoteOrAnnounce } from "../../../core/standings/earning.js";
import { STANDINGS } from "../../../core/standings/tables.js";
import { keyPrefix } from "../../../store/paging.js";
import type { Transaction } from "../../../store/transaction.js";

/** `evals` may have been all that a promotion was waiting for. */
export async function reconsider(tx: Transaction, agent: string, version?: string): Promise<void> {
  const [range, ...bounds] = keyPrefix(agent);
  for (const standing of await tx.rows.find(STANDINGS, `${range} ORDER BY key`, bounds)) {
    if (standing.stint.bar.evals && (version ?? standing.version) === standing.version)
      await promoteOrAnnounce(tx, standing);
  }
}
