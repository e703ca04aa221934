import { stringify } from "yaml";
import { DAY, everything, policyText, QUICK_BAR, world } from "../support/world.js";

/** Scores are sent as a runner would send them, so no model is asked. */

export const JUDGES = {
  claude: { provider: "anthropic", model: "claude-test", url: "http://127.0.0.1:9" },
  llama: { provider: "openai", model: "llama-test", url: "http://127.0.0.1:9" },
};
export const EVAL = {
  agent: "support",
  action: "refund",
  checks: { structure: { schema: { type: "object" } } },
  dials: { groundedness: { sources: "sources" } },
  known_failures: [{ name: "invented", item: { body: "made up" }, fails: ["groundedness"] }],
};
export const SCORES = { groundedness: { mean: 0.95 }, structure: { share: 1 } };

export function evalPolicy({ scores = SCORES, bar = {}, refund = {}, definition = {}, judges = JUDGES } = {}) {
  const rest = { judges, evals: { replies: { ...EVAL, ...definition } } };
  return policyText({ refund, bar: { ...QUICK_BAR, ...bar, scores } }) + stringify(rest);
}

export const tally = (name, mean, more = {}) => ({
  name,
  of: 20,
  scored: 20,
  failed: 0,
  mean,
  share: 1,
  missing: 0,
  ...more,
});

const score = (name, passed, judges = []) => ({
  name,
  value: Number(passed),
  passed,
  disputed: false,
  reason: null,
  judges,
});

export function keptItem(id, passed, more = {}) {
  const judges = Object.keys(JUDGES).map((judge) => ({ judge, value: Number(passed), reason: `about ${id}` }));
  const scores = [score("structure", true), score("groundedness", passed, judges)];
  return { id, item: { body: id, model: "writer-1" }, why: "sample", scores, ...more };
}

let serial = 0;

export function scoresFor({ digest }, { groundedness = 1, caught = true, ...more } = {}) {
  return {
    digest,
    items_digest: `items-${serial++}`,
    ...{ items: 20, sampled: 20, disputed: 0, cost: null, judges_degraded: [], kept: [], verdicts: [] },
    scores: [tally("structure", 1), tally("groundedness", groundedness)],
    known_failures: [{ name: "invented", scorer: "groundedness", caught }],
    ...more,
  };
}

export async function evalWorld(policy = {}, options = {}) {
  const w = await world({ refund: policy.refund }, options);
  const { rungs } = w;
  const apply = (next) => rungs.applyPolicy({ text: evalPolicy({ ...policy, ...next }) });
  await apply({});
  const open = (cycle = `batch-${serial++}`, version = undefined) =>
    rungs.openEvalCycle({ eval: "replies", cycle, version, source: "file" });
  const cycle = async (scores = {}, name = undefined, version = undefined) => {
    w.advance(DAY);
    const opened = await open(name, version);
    return rungs.recordEvalScores(opened.cycle.id, scoresFor(opened, scores));
  };
  const awaiting = () => everything(rungs.listEvalItems, { awaiting: "label" });
  const definition = async () => (await rungs.listEvals()).items[0];
  return {
    ...w,
    apply,
    open,
    cycle,
    awaiting,
    definition,
    scorer: async (name = "groundedness") => (await definition()).scorers.find((each) => each.name === name),
    /** A labelled cycle of 14 items, 7 of them bad. The judge passes `missed` of those, and `other` are bad for another reason. */
    async labelled({ missed = 0, other = 0, ...scores } = {}) {
      const kinds = Array.from({ length: 14 }, (_, index) =>
        index < 7 ? "bad" : index < 7 + other ? "other" : "good",
      );
      const kept = kinds.map((kind, index) => keptItem(`${kind}-${index}`, kind !== "bad" || index < missed));
      const scored = await cycle({ ...scores, kept });
      const labels = { good: { good: true }, bad: { good: false, failed: ["groundedness"] }, other: { good: false } };
      await Promise.all((await awaiting()).map(({ id, name }) => rungs.labelEvalItem(id, labels[name.split("-")[0]])));
      return scored;
    },
  };
}
