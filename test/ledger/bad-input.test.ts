import { describe, expect, it } from "vitest";
import { refused } from "../gate/helpers.js";
import { world } from "../support/world.js";

const AUTONOMOUS = { refund: { start: "autonomous", scope: "size(args) >= 0" } };
const MIB = 1024 * 1024;
const nested = (levels, leaf = {}) => (levels === 1 ? leaf : { a: nested(levels - 1, leaf) });
const doubling = (levels) => (levels === 0 ? "x".repeat(100) : Array(2).fill(doubling(levels - 1)));
const circular = {};
circular.self = circular;

const BAD = [
  ["one byte over 1 MiB", { t: "x".repeat(MIB - 7) }, "too_large", /1 MiB/],
  ["over 1 MiB only as UTF-8", { t: "€".repeat(MIB / 2) }, "too_large", /1 MiB/],
  ["a small value that expands", { t: doubling(40) }, "too_large", /1 MiB/],
  ["65 levels", nested(65), "too_large", /64 levels/],
  ["a cycle", circular, "too_large", /circular/],
  ["a NUL", { items: [{ note: "a\0" }] }, "invalid_input", /\.items\[0\]\.note contains a NUL/],
  ["a NUL in a key", { "a\0": 1 }, "invalid_input", /NUL/],
  ["a lone surrogate", { note: "\ud83d" }, "invalid_input", /surrogate/],
  ["__proto__", JSON.parse('{"a": {"__proto__": {"admin": true}}}'), "invalid_input", /__proto__/],
  ["NaN", { amount: Number.NaN }, "invalid_input", /amount is NaN/],
  ["1e999", JSON.parse('{"amount": 1e999}'), "invalid_input", /amount is Infinity/],
  ["a bigint", { amount: 1n }, "invalid_input", /bigint/],
  ["a function", { toJSON: () => ({}) }, "invalid_input", /function/],
  ["a date", { at: new Date(0) }, "invalid_input", /Date/],
  ["a list", [1], "invalid_input", /must be an object/],
];

describe("bad input", () => {
  it.each(BAD)("%s is refused wherever it is given, and nothing is recorded", async (_, value, code, message) => {
    const w = await world({ refund: { start: "autonomous", approve_if: "has(args.hold)" } });
    const { id } = (await w.refund({ hold: true })).decision;
    const { head } = await w.rungs.verify();
    await refused(w.refund(value), code, message);
    await refused(w.refund({}, { context: value }), code, message);
    await refused(w.rungs.review(id, { answer: "approve", args: value }), code, message);
    await refused(w.rungs.compare(id, { actual: { args: value } }), code, message);
    expect(w.ran).toEqual([]);
    expect((await w.rungs.verify()).head).toBe(head);
  });

  it.each([
    ["exactly 1 MiB", { t: "x".repeat(MIB - 8) }],
    ["64 levels", nested(64)],
    ["keys that objects have", { constructor: 1, toJSON: "x", toString: null, $typeName: "y", "": [] }],
    ["awkward text", { t: "😀 \u2028 \u001b[31m '; DROP TABLE events; -- \\ \ufeff" }],
    ["awkward numbers", { n: [5e-324, 1.7976931348623157e308, 0.1 + 0.2, 2 ** 53] }],
  ])("%s is stored, and runs, exactly as given", async (_, args) => {
    const w = await world({ refund: { ...AUTONOMOUS.refund, start: "advisory" } });
    await w.rungs.review((await w.refund(args)).decision.id, { answer: "approve" });
    await w.refund(args);
    expect(w.ran).toEqual([args]);
  });

  it.each([
    { run: "" },
    { run: "a\u001fb" },
    { key: "\ud83d" },
    { key: "k".repeat(257) },
    { run: 5 },
    { wait: -1 },
    { runn: "r" },
  ])("the option %j is refused by name", async (options) =>
    refused((await world(AUTONOMOUS)).refund({}, options), "invalid_input", Object.keys(options)[0]),
  );

  it("harms no other request of its batch, even after it has recorded something", async () => {
    const w = await world({ refund: { start: "autonomous", limits: [{ max: 4, per: "1h" }] } });
    const { id } = (await w.refund({ n: 0 }, { key: "taken" })).decision;
    const unmatched = await w.agent.decide({ tool: "other", args: {} });
    const settled = await Promise.allSettled([
      w.refund({ n: 1 }),
      w.refund({ n: Number.NaN }),
      w.refund({ n: 9 }, { key: "taken" }),
      w.refund({ n: 2 }),
      w.judge([id, unmatched.id], false),
      w.refund({ n: 3 }),
    ]);
    expect(settled.map(({ value, reason }) => value?.status ?? reason.code)).toEqual([
      "executed",
      "invalid_input",
      "conflict",
      "executed",
      "conflict",
      "executed",
    ]);
    expect(w.ran).toEqual([0, 1, 2, 3].map((n) => ({ n })));
    expect((await w.rungs.getDecision(id)).evidence.judgments).toEqual([]);
  });

  it("refuses more than 10,000 outcomes in a batch", async () => {
    const w = await world();
    const [id] = await w.calls(1);
    await refused(w.judge(Array(10_001).fill(id), true), "invalid_input", /at most 10,000/);
  });
});
