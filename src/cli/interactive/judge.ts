import type { ChallengeOperations, ChallengePair, PairJudgment, PairQuery } from "../../api/challenges.js";
import { itemsOf } from "../../api/pages.js";
import { print } from "../terminal/print.js";
import type { Prompt } from "../terminal/prompt.js";
import { count } from "../terminal/words.js";
import { challengeView, judgedView, pairView } from "../views/challenges.js";
import { GOOD_SIDES } from "./good-sides.js";
import { askInTurn } from "./in-turn.js";

type Ledger = Pick<ChallengeOperations, "getChallenge" | "listChallengePairs" | "judgeChallengePair">;
type Answer = PairJudgment | "skip" | "quit";

const ANSWERS = new Map<string, Answer>([
  ...Object.entries(GOOD_SIDES),
  ["2", GOOD_SIDES.both],
  ["0", GOOD_SIDES.neither],
  ...(["skip", "quit"] as const).flatMap((word) => [word, word.charAt(0)].map((typed) => [typed, word] as const)),
]);

/** Puts each pair in turn to the person at the terminal. It never says whose a side was, which would teach them to tell. */
export async function judgeInTurn(rungs: Ledger, id: string, awaiting: PairQuery["awaiting"]): Promise<void> {
  const judged = await askInTurn(waiting(rungs, id, awaiting), ask, async (pair, answer: PairJudgment) => {
    await rungs.judgeChallengePair(pair.id, answer);
    return judgedView(pair.id, answer);
  });
  print([`Judged ${count(judged, "pair")}.`, "", ...challengeView(await rungs.getChallenge(id))]);
}

/** One at a time, so that none is shown after someone else has judged it or the challenge has ended. */
function waiting(rungs: Ledger, id: string, awaiting: PairQuery["awaiting"]): AsyncGenerator<ChallengePair> {
  return itemsOf((after) => rungs.listChallengePairs(id, { awaiting, after, limit: 1 }));
}

async function ask(prompt: Prompt, pair: ChallengePair): Promise<Answer> {
  print([...pairView(pair), ""]);
  for (;;) {
    const typed = await prompt.ask("Which are right? [a] only  [b] only  [2] both  [0] neither  [s]kip  [q]uit > ");
    const answer = ANSWERS.get(typed?.toLowerCase() ?? "quit");
    if (answer) return answer;
    print(["Type a, b, 2, 0, s or q, then Enter."]);
  }
}
