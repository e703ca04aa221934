import type { ChallengeOperations, PairInput, PairsAdded } from "../../../api/challenges.js";
import { RungsError } from "../../../api/errors.js";

export const PAIRS_AT_ONCE = 100;
export const MAX_PAIRS = 10_000;

/** With the pair that crosses it, a batch stays well inside what a server takes. */
const CHARACTERS_AT_ONCE = 1024 * 1024;

type Ledger = Pick<ChallengeOperations, "getChallenge" | "addChallengePairs">;

/** Refuses before any work is done or paid for. */
export async function stillOpen(rungs: Pick<Ledger, "getChallenge">, id: string): Promise<PairsAdded["challenge"]> {
  const challenge = await rungs.getChallenge(id);
  if (challenge.status === "open" || challenge.status === "ready") return challenge;
  throw new RungsError("conflict", `The challenge ${id} has ended. ${challenge.summary}`);
}

/** Adds pairs in their order, in as few requests as the limits allow. Each group is stored before the next is made. */
export async function sendPairs(rungs: Ledger, id: string, groups: AsyncIterable<PairInput[]>): Promise<PairsAdded> {
  let total: PairsAdded = { added: 0, repeated: 0, challenge: await stillOpen(rungs, id) };
  for await (const group of groups) {
    for (const batch of inBatches(group)) {
      const { added, repeated, challenge } = await rungs.addChallengePairs(id, batch);
      total = { added: total.added + added, repeated: total.repeated + repeated, challenge };
    }
  }
  return total;
}

function* inBatches(pairs: readonly PairInput[]): Generator<PairInput[], void> {
  let [first, characters] = [0, 0];
  for (const [index, pair] of pairs.entries()) {
    characters += JSON.stringify(pair).length;
    const end = index + 1;
    if (end < pairs.length && end - first < PAIRS_AT_ONCE && characters < CHARACTERS_AT_ONCE) continue;
    yield pairs.slice(first, end);
    [first, characters] = [end, 0];
  }
}
