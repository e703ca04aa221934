import type { ChallengeOperations, ChallengePair, PairJudgment, PairQuery } from "../api/challenges.js";
import { hasCode } from "./failure.js";
import { GOOD_SIDES } from "./good-sides.js";
import { print } from "./terminal/print.js";
import { openPrompt, type Prompt } from "./terminal/prompt.js";
import { toned } from "./terminal/text.js";
import { count } from "./terminal/words.js";
import { challengeView, judgedView, pairView } from "./views/challenges.js";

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
  const prompt = openPrompt();
  let judged = 0;
  try {
    for await (const pair of waiting(rungs, id, awaiting)) {
      print([...pairView(pair), ""]);
      const answer = await ask(prompt);
      if (answer === "quit") break;
      try {
        if (answer !== "skip") {
          await rungs.judgeChallengePair(pair.id, answer);
          print(judgedView(pair.id, answer));
          judged++;
        }
      } catch (error) {
        // Someone else may be working through the same list.
        if (!hasCode(error, "conflict")) throw error;
        print([toned("yellow", error.message)]);
      }
      print([""]);
    }
  } finally {
    prompt.close();
  }
  print([`Judged ${count(judged, "pair")}.`, "", ...challengeView(await rungs.getChallenge(id))]);
}

/** One at a time, so that none is shown after someone else has judged it or the challenge has ended. */
async function* waiting(rungs: Ledger, id: string, awaiting: PairQuery["awaiting"]): AsyncGenerator<ChallengePair> {
  for (let after: string | null | undefined; after !== null; ) {
    const page = await rungs.listChallengePairs(id, { awaiting, after, limit: 1 });
    yield* page.items;
    after = page.next;
  }
}

async function ask(prompt: Prompt): Promise<Answer> {
  for (;;) {
    const typed = await prompt.ask("Which are right? [a] only  [b] only  [2] both  [0] neither  [s]kip  [q]uit > ");
    const answer = ANSWERS.get(typed?.toLowerCase() ?? "quit");
    if (answer) return answer;
    print(["Type a, b, 2, 0, s or q, then Enter."]);
  }
}
