import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { openPanel } from "../../src/features/evals/judges/panel.js";
import { startModels } from "../support/models.js";

export const PROVIDERS = ["anthropic", "openai"] as const;
export const rubric = (name, pass = 4) => ({ name, kind: "rubric", rubric: "5 is best.", scale: 5, pass });
export const persona = rubric("persona");
export const grounded = { name: "grounded", kind: "groundedness", sources: "sources", rubric: null, pass: 1 };
export const exhibit = (text, sources = undefined) => ({
  text,
  sources: new Map(sources ? [["grounded", sources]] : []),
});
export const fives = ({ dials }) => ({ scores: Object.fromEntries(dials.map((name) => [name, 5])) });

export async function mock(script, options = {}) {
  const models = await startModels(script, options);
  onTestFinished(models.close);
  return models;
}

export async function panelOn(models, { judge = {}, ...options } = {}) {
  const judges = PROVIDERS.map((provider) => models.judge(provider, judge));
  const panel = await openPanel({ judges, budget: null, cycle: "one", seed: "seed", cache: null, ...options });
  onTestFinished(panel.close);
  return panel;
}

export async function scoreMany(panel, count, options = undefined) {
  const items = Array.from({ length: count }, (_, place) => panel.score(exhibit(`item ${place}`), [persona], options));
  return (await Promise.all(items)).map(([score]) => score.value);
}

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "rungs-judges-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
