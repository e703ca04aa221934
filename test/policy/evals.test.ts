import { expect, test } from "vitest";
import { parsePolicy } from "../../src/policy/load.js";
import { presetPolicy } from "../../src/policy/presets/preset.js";
import { world } from "../support/world.js";

const PRESET = presetPolicy("pipeline");

function faultsOf(text) {
  try {
    parsePolicy(text);
    return [];
  } catch ({ problems }) {
    return problems.map(({ message, fix }) => `${message}. ${fix}`);
  }
}

test("the pipeline preset loads, under any agent's name", () => {
  const { evals } = parsePolicy(presetPolicy("pipeline", "night: shift"));
  expect(evals).toMatchObject([{ agent: "night: shift", panel: [{ family: "anthropic" }, { family: "openai" }] }]);
});

test.each([
  ["model: gpt-4.1", "model: claude-haiku", "at least two model families"],
  ["model: gpt-4.1", "model: homemade", "Add `family`"],
  ["model: gpt-4.1", "model: gpt-4.1\n    key_env: DATABASE_URL", "begins RUNGS_JUDGE_"],
  ["    price: { input: 2, output: 8 }\n", "", 'the judge "gpt" has no price'],
  ["persona: { mean: 4.0 }", "personna: { mean: 4.0 }", 'Did you mean "persona"?'],
  ["{ mean: 0.95 }", "{ mean: 95 }", "whose highest score is 1"],
  ["{ mean: 0.95 }", "{}", "sets no limit"],
  [/rubric: .*/, 'rubric: " "', "asks nothing"],
  [/rubric: .*/, "rubric: Good?\n        pass: 6", "at most 5"],
  ["sources: sources", "sources: sources\n        scale: 5", "has no scale"],
  ["field: body", "expr: item.ok", "both phrases and expr"],
  ["fails: [persona]", "fails: [tone]", 'Unknown check or dial "tone"'],
  ["name: hype", "name: empty", 'Two known failures are named "empty"'],
  ["action: item.publish", "action: item.publsh", 'Did you mean "item.publish"?'],
  ["label: 20", "label: 51", "more than the sample of 50"],
  ["minLength: 1", "minLength: .inf", "not a finite number"],
])("changing %s to %j is refused with its cause", (from, to, cause) => {
  expect(faultsOf(PRESET.replace(from, to)).join("\n")).toContain(cause);
});

test("a provider's own key goes to no other address", () => {
  const { judges } = parsePolicy(PRESET.replace("model: gpt-4.1", "model: gpt-4.1\n    url: http://127.0.0.1:9/v1"));
  expect(judges.map(({ key_env }) => key_env)).toEqual(["ANTHROPIC_API_KEY", null]);
});

test("applying a policy warns of a judge from the generator's family", async () => {
  const { rungs } = await world();
  const { warnings } = await rungs.applyPolicy({ text: PRESET.replace("text: body", "generator: o3-mini") });
  expect(warnings).toMatchObject([{ code: "judge_family", message: expect.stringContaining("The judge gpt") }]);
});

test("thresholds without an eval read the scores of outcomes, and only their mean", () => {
  const withScores = (scores) =>
    `{ bars: { default: { scores: ${scores} } }, agents: { a: { actions: { b: { tools: [b], effect: reversible } } } } }`;
  expect(parsePolicy(withScores("{ tone: { mean: 4 } }")).evals).toMatchObject([
    { name: "a/b", checks: [{ name: "tone", kind: "reported" }] },
  ]);
  expect(faultsOf(withScores("{ tone: { count: 0 } }")).join()).toContain('"b" has no eval');
});
