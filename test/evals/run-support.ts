import { onTestFinished } from "vitest";
import { stringify } from "yaml";
import { startModels } from "../support/models.js";
import { DOORS } from "../support/server.js";
import { expectSound, scratchFolder } from "../support/world.js";

export const SCORES = {
  persona: { mean: 4 },
  groundedness: { mean: 0.95 },
  banned: { count: 0 },
  structure: { share: 1 },
};
export const CHECKS = {
  structure: { schema: { type: "object", required: ["title", "body"] } },
  banned: { phrases: ["delve"] },
};
export const DIALS = { persona: { rubric: "5 is the house voice, 1 is not." }, groundedness: { sources: "sources" } };

export function articles(count, more = () => ({})) {
  return Array.from({ length: count }, (_, n) => ({
    id: `a${n}`,
    title: "News",
    body: `Story ${n}`,
    sources: ["wire"],
    ...more(n),
  }));
}

export const jsonLines = (items) => items.map((item) => `${JSON.stringify(item)}\n`).join("");

export async function models(script = () => ({ scores: { persona: 5, groundedness: 1 } })) {
  const mock = await startModels(script);
  onTestFinished(mock.close);
  return mock;
}

/** With `mock`, the eval has both dials and a judge of each protocol. */
export function newsPolicy({
  mock,
  judge = {},
  scores = mock ? SCORES : { banned: SCORES.banned },
  bar = {},
  action = {},
  ...settings
} = {}) {
  const judgeOf = (provider, model) => ({
    provider,
    model,
    url: mock.urls[provider],
    retries: 0,
    price: { input: 1, output: 5 },
  });
  return stringify({
    version: 1,
    bars: { default: { settle: "0s", scores, ...bar } },
    agents: { newsroom: { actions: { publish: { tools: ["publish"], effect: "reversible", ...action } } } },
    ...(mock && {
      judges: { first: { ...judgeOf("anthropic", "claude-mock"), ...judge }, second: judgeOf("openai", "gpt-mock") },
    }),
    evals: {
      news: {
        agent: "newsroom",
        action: "publish",
        text: "body",
        checks: CHECKS,
        ...(mock && { dials: DIALS }),
        ...settings,
      },
    },
  });
}

/** A real ledger with the eval `news`. `sent` has all that was recorded. */
export async function newsroom(policy, door = "open") {
  let now = Date.parse("2026-03-02T09:00:00Z");
  const ledger = await DOORS[door]({ db: ":memory:", clock: () => now, identity: { name: "lead", role: "admin" } });
  onTestFinished(() => expectSound(ledger).finally(() => ledger.close()));
  await ledger.applyPolicy({ text: newsPolicy(policy) });
  const sent = [];
  const rungs = {
    ...ledger,
    recordEvalScores(id, scores) {
      sent.push(scores);
      return ledger.recordEvalScores(id, scores);
    },
  };
  const warnings = [];
  const defaults = { eval: "news", cache: scratchFolder(), onWarning: (warning) => warnings.push(warning) };
  return { rungs, sent, warnings, defaults, advance: (ms) => (now += ms) };
}

export const scoreOf = (cycle, name) => cycle.scores.find((score) => score.name === name);
