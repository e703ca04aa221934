import { open } from "rungs";
import { expect, it } from "vitest";
import { world } from "../support/world.js";

const invalid = (message) =>
  expect.objectContaining({ code: "invalid_input", message: expect.stringContaining(message) });

it("refuses to wrap what is not a tool", async () => {
  const { agent } = await world();
  expect(() => agent.guard("issue_refund", undefined)).toThrow(invalid("issue_refund must be a function"));
  expect(() => agent.guard(() => 1)).toThrow(invalid("name must be a string"));
  expect(() => agent.guard("", () => 1)).toThrow(invalid("name must not be empty"));
  expect(() => agent.guard("a\nb", () => 1)).toThrow(invalid("control character"));
  expect(() => agent.guard("issue_refund", () => 1, { parse: {} })).toThrow(invalid("`parse`"));
});

it.each([
  [() => open("rungs.yaml"), '{ policy: "rungs.yaml" }'],
  [() => open({ db: "" }), "db must not be empty."],
  [(w) => w.refund(), "Pass {} if it takes none."],
  [(w) => w.refund({}, { runId: "x" }), 'unknown field "runId" (did you mean "run"?).'],
  [(w) => w.refund({}, { run: 812 }), "run must be a string, not 812."],
  [(w) => w.refund({}, { wait: 301 }), "wait must be at most 300."],
  [(w) => w.refund({}, { key: "k".repeat(257) }), "key must be at most 256 characters."],
  [(w) => w.rungs.stop({ everything: true }), "It takes agent, action, reason."],
  [(w) => w.rungs.review("id", { answer: "yes" }), "answer must be approve or reject."],
  [(w) => w.rungs.recordOutcomes([{ id: "id" }]), "outcomes.0.good is missing."],
  [(w) => w.rungs.listDecisions({ limit: 1.5 }), "limit must be a whole number, not 1.5."],
])("says in plain words what is wrong with an input (%#)", async (slip, message) => {
  await expect(slip(await world())).rejects.toThrow(invalid(message));
});
