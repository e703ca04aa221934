import { everything } from "../support/world.js";

let serial = 0;

/** Pairs on new inputs. A side says what a person would make of it. */
export const outputs = (count, incumbent = "good", challenger = "good") =>
  Array.from({ length: count }, () => ({ input: { ticket: serial++ }, incumbent, challenger }));

/** Opens a challenge of `default` in a world, on the widest margin, which needs the fewest pairs. */
export async function challengeWorld(w, given = {}) {
  const { rungs } = w;
  await w.calls(1);
  const terms = { agent: "support", action: "refund", challenger: "v2", margin: 0.25, ...given };
  const opened = await rungs.openChallenge(terms);
  const { id } = opened;
  const pairs = (query = {}) => everything((page) => rungs.listChallengePairs(id, page), query);
  const now = () => rungs.getChallenge(id);
  return {
    ...{ ...w, terms, opened, id, pairs, now },
    add: (list) => rungs.addChallengePairs(id, list),
    async judgeAll(some = undefined) {
      for (const pair of some ?? (await pairs({ awaiting: "judgment" })))
        await rungs.judgeChallengePair(pair.id, { a: pair.a === "good", b: pair.b === "good" });
      return now();
    },
  };
}
