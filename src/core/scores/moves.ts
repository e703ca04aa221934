import { THRESHOLD_MOVED } from "../../ladder/scores/events.js";
import { canonical } from "../../ledger/json.js";
import { findAction, findAgent } from "../../policy/match.js";
import type { Policy } from "../../policy/policy.js";
import type { Transaction } from "../../store/transaction.js";

/** Puts the name of whoever applied a policy to each threshold that it sets, moves or drops. */
export async function recordMoves(
  tx: Transaction,
  previous: Policy,
  policy: Policy,
  signed: { by: string; policy_version: number },
): Promise<void> {
  for (const { name: agent, actions } of policy.agents) {
    const before = findAgent(previous, agent);
    for (const { name: action, bar } of actions) {
      const [was = [], now = []] = [before && findAction(before, action)?.bar.scores, bar.scores];
      for (const name of new Set([...was, ...now].map((threshold) => threshold.name))) {
        const [from = null, to = null] = [was, now].map((list) => list.find((each) => each.name === name));
        if (canonical(from) !== canonical(to))
          await tx.record(THRESHOLD_MOVED, { agent, action, name, from, to, ...signed });
      }
    }
  }
}
