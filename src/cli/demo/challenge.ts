import type { Json } from "../../api/common.js";
import type { EmbeddedRungs } from "../../api/embedded.js";
import { articleFor, type Flaw } from "./articles.js";
import { PUBLISH, WRITER } from "./policy.js";

const PAIRS = 50;
/** Few enough that judging them in the console is quick, and enough to decide the challenge. */
const LEFT_TO_JUDGE = 8;
const INCUMBENT_FLAWS: Record<number, Flaw> = { 3: "invented", 11: "curt", 17: "invented", 44: "invented" };
const CHALLENGER_FLAWS: Record<number, Flaw> = { 8: "pushy" };
const REASON = "Its last line should not be there.";

/** A second scripted writer tries the first one's topics, and a simulated editor judges all but the last few pairs. */
export async function challengeWriter(rungs: EmbeddedRungs): Promise<void> {
  const terms = { agent: WRITER, action: PUBLISH, challenger: "v2", margin: 0.1 };
  const { id } = await rungs.openChallenge({ ...terms, reason: "A simulated change of model" });
  const sound = new Set<Json>();
  const write = (number: number, flaw: Flaw | undefined, greets: boolean): string => {
    const body = `${greets ? "Here is how it works. " : ""}${articleFor(0, number, flaw ?? null).item.body}`;
    if (!flaw) sound.add(body);
    return body;
  };
  const pairs = Array.from({ length: PAIRS }, (_, index) => {
    const { topic, sources } = articleFor(0, index, null).item;
    return {
      input: { request: `Write help article ${index + 1}, on ${topic}, from these sources alone.`, sources },
      incumbent: write(index, INCUMBENT_FLAWS[index], index % 2 === 0),
      challenger: write(index, CHALLENGER_FLAWS[index], index % 2 === 1),
    };
  });
  await rungs.as({ name: "ci", role: "evaluator" }).addChallengePairs(id, pairs);

  const editor = rungs.as({ name: "editor", role: "reviewer" });
  const { items } = await editor.listChallengePairs(id, { limit: PAIRS - LEFT_TO_JUDGE });
  await Promise.all(
    items.map((pair) => {
      const [a, b] = [sound.has(pair.a), sound.has(pair.b)];
      return editor.judgeChallengePair(pair.id, { a, b, reason: a && b ? undefined : REASON });
    }),
  );
}
