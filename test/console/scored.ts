import { stringify } from "yaml";
import { Tally } from "../../src/features/evals/run/tally.js";

export const MARKUP = '<img src=x onerror="alert(1)">';

/** To follow a policy's text. Nobody asks these judges: `scoreCycle` scripts what they said. */
export function evalsText(action) {
  const judge = (name) => ({ [name]: { provider: "openai", model: name, family: name, url: "http://judges.invalid" } });
  const dials = { "tone & voice": { rubric: "Is it kind?" }, groundedness: { sources: "sources" } };
  return stringify({
    judges: { ...judge("first"), ...judge("second") },
    evals: { replies: { agent: "support", action, text: "body", label: 2, dials } },
  });
}

export const SCORES = { "tone & voice": { mean: 4 }, groundedness: { mean: 0.95 } };

/** Three kind and ungrounded items, of which two wait for a label. The second judge was rate limited. */
export async function scoreCycle(rungs, body) {
  const { cycle, digest } = await rungs.openEvalCycle({ eval: "replies", cycle: "monday", source: "file" });
  const score = (name, value, passed, reason) => ({
    ...{ name, value, passed, disputed: false, reason: null },
    judges: [{ judge: "first", value, reason }],
  });
  const scores = [score("tone & voice", 5, true, "Warm."), score("groundedness", 0.5, false, `Unsupported: ${body}`)];
  const kept = ["sample", "sample", "failed"].map((why, n) => ({
    ...{ id: `reply-${n}`, why, scores },
    item: { body, sources: [body] },
  }));
  return rungs.recordEvalScores(cycle.id, {
    ...{ digest, items_digest: "monday", items: 3, sampled: 3, disputed: 0, kept, verdicts: [], known_failures: [] },
    scores: scores.map((each) => {
      const tally = new Tally(each.name);
      for (const _ of kept) tally.add(each);
      return tally.figures();
    }),
    judges_degraded: [{ judge: "second", asked: 3, failed: 3, cause: "rate_limited" }],
    cost: 0.02,
  });
}

/** A challenge of `refund` by version v2, with `count` pairs whose sides say who wrote them. */
export async function challenged(rungs, count, text) {
  const { id } = await rungs.openChallenge({ agent: "support", action: "refund", challenger: "v2", margin: 0.25 });
  const pair = (_, n) => ({ input: { ticket: `${n} ${text}` }, incumbent: `old ${text}`, challenger: `new ${text}` });
  await rungs.addChallengePairs(id, Array.from({ length: count }, pair));
  const pairs = (await rungs.listChallengePairs(id)).items;
  const win = ({ id, a, b }) => rungs.judgeChallengePair(id, { a: a.startsWith("new"), b: b.startsWith("new") });
  return { id, pairs, win };
}
