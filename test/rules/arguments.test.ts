import { describe, expect, it } from "vitest";
import { MASK } from "../../src/api/mask.js";
import { isMended, nameLike, renamed, spoil } from "../../src/gate/canary.js";
import { meter, scaled } from "../../src/gate/limits.js";
import { fitCall, valuesOf, withCharge } from "../../src/gate/plan.js";
import { maskedJson, Redaction, unmask } from "../../src/gate/redaction.js";

const call = (args) => ({ tool: "pay", args, context: {} });

describe("limits", () => {
  const calls = (max, per = "run") => ({ sum: null, max, per });
  const money = (max, per = "run") => ({ sum: "args.amount", max, per });

  it("count in billionths, rounding up", () => {
    expect([0, 1e-12, 1.5e-9, 0.1 + 0.2, 1e20].map(scaled)).toEqual([0n, 1n, 2n, 300_000_000n, 10n ** 29n]);
  });

  it("charge each meter once for the run and once for its windows", () => {
    const limits = [calls(1), calls(1, 1000), calls(1, 2000), money(2.5)];
    expect(meter(limits, [], call({ amount: 2.5 }))).toEqual({
      breach: null,
      charges: [
        { meter: "calls", per: "run", amount: "1000000000" },
        { meter: "calls", per: "window", amount: "1000000000" },
        { meter: expect.stringMatching(/^[\da-f]{16}$/), per: "run", amount: "2500000000" },
      ],
    });
  });

  it.each([
    [[calls(2), money(1)], { amount: 5 }, "limit of 2 calls per run, of which 2 is used."],
    [[money(6, 3_600_000)], { amount: 5 }, "limit of 6 for `args.amount` per 1h, of which 2 is used."],
    [[money(6)], {}, "The amount `args.amount` cannot be counted"],
  ])("name the first breach of %j", (limits, args, words) => {
    expect(meter(limits, [2_000_000_000n], call(args)).breach).toContain(words);
  });
});

describe("a plan", () => {
  const step = (bounds, more = {}) => ({ tool: "pay", bounds, max_calls: 2, calls: 0, sums: [], ...more });

  it.each([
    [{ any: true }, [null, "x"], []],
    [{ max: 5 }, [0, 5], [-1, 6, "3"]],
    [{ min: 2, max: 5 }, [2], [1]],
    [{ equals: { x: 1, y: 2 } }, [{ y: 2, x: 1 }], [{ x: 1 }, null]],
    [{ one_of: [1, "b"] }, [1, "b"], ["1"]],
  ])("holds an argument to %j", (a, inside, outside) => {
    const fit = (value) => fitCall([step({ a })], "pay", { a: value });
    for (const value of inside) expect(fit(value)).toEqual({ step: 0, sums: [] });
    for (const value of outside) expect(fit(value)).toEqual({ fault: "in step 1, `a` is outside its bound" });
  });

  it.each([
    [[step({}, { tool: "other" })], {}, "no step calls pay"],
    [[step({})], { ["n".repeat(101)]: 1 }, `in step 1, \`${"n".repeat(100)}\` has no bound`],
    [[step({ a: { any: true } }), step({ b: { any: true } })], {}, "in step 1, `a` is missing"],
    [[step({ a: { any: true } }), step({}, { calls: 2 })], {}, "step 2 has had all of its calls"],
    [[step({ a: { max: 5, sum: 5 } }, { sums: ["1"] })], { a: 5 }, "step 1 would exceed its sum of `a`"],
  ])("says why call %# fits no step", (steps, args, fault) => expect(fitCall(steps, "pay", args)).toEqual({ fault }));

  it("charges the first step with room, in the order of names", () => {
    const bounds = { b: { max: 5, sum: 5 }, a: { max: 5, sum: 5, optional: true } };
    const charge = fitCall([step(bounds, { calls: 2 }), step(bounds)], "pay", { b: 5 });
    expect(charge).toEqual({ step: 1, sums: ["0", "5000000000"] });
    expect(withCharge({ calls: 1, sums: ["7", "1"] }, charge)).toEqual({ calls: 2, sums: ["7", "5000000001"] });
    expect(valuesOf({ max: 5 })).toEqual([]);
  });
});

describe("redaction", () => {
  it("masks a name at any depth, and a path from the top through lists", () => {
    const args = { pin: 1, cards: [{ number: 2, pin: 3, kind: null }], old: { cards: { number: 4 } } };
    const masked = { ...args, pin: MASK, cards: [{ number: MASK, pin: MASK, kind: null }] };
    expect(new Redaction(["pin", "cards.number"]).maskObject(args)).toEqual(masked);
  });

  it.each([
    [' \n{ "a": { "b": 1 } }', `{"a":{"b":"${MASK}"}}`],
    ['[{ "b": 1 }]', '[{ "b": 1 }]'],
    ['{ "a": ', MASK],
    ["not {json", "not {json"],
  ])("masks the text %j", (text, masked) => expect(maskedJson(text, ["a.b"])).toBe(masked));

  it.each([
    [{ a: [MASK, 3], b: null }, { a: [1, 2] }, { a: [1, 3], b: null }],
    [{ a: MASK }, {}, undefined],
    [[MASK], [1, 2], undefined],
    [[MASK], "x", undefined],
    [{ 0: MASK }, [1], undefined],
    [`x${MASK}`, "x1", undefined],
    [`x${MASK}`, `x${MASK}`, `x${MASK}`],
    ["new", "old", "new"],
  ])("restores the edit %j from %j", (edit, real, value) => expect(unmask(edit, real)?.value).toEqual(value));
});

describe("a canary", () => {
  const spoilt = (set, bad_if = null, mask = (args) => args) => {
    const fault = { set: Object.entries(set).map(([field, value]) => ({ field, value })), bad_if };
    return spoil(call({ to: { bank: "X" }, n: 1, tag: "t" }), fault, mask);
  };

  it("is made only where a visible change comes out bad", () => {
    expect(spoilt({ "to.bank": "'Y'", n: "1", "tag.length": "1", "fee.rate": "2" }, "args.fee.rate == 2")).toEqual({
      args: { to: { bank: "Y" }, n: 1, tag: { length: 1 }, fee: { rate: 2 } },
      flaw: { fields: ["to.bank", "tag.length", "fee.rate"], bad_if: "args.fee.rate == 2" },
    });
    expect(spoilt({ n: "2" }).flaw).toEqual({ fields: ["n"], bad_if: null });
    const hidden = spoilt({ n: "2" }, null, (args) => ({ ...args, n: 1 }));
    const harmless = [spoilt({ n: "1" }), spoilt({ n: "2" }, "args.n > 2"), spoilt({ n: "2" }, "args.lost"), hidden];
    const unmade = [spoilt({ n: "args.lost" }), spoilt({ ["deep.".repeat(200) + 1]: "1" })];
    expect([...harmless, ...unmade]).toEqual(Array(6).fill(null));
  });

  it("is mended once it is no longer bad, or else once every spoilt field is changed", () => {
    const mended = (bad_if, edit) => isMended(call({ a: 9, b: 9 }), { fields: ["a", "b"], bad_if }, edit);
    expect([mended("args.a > 5", { a: 5, b: 9 }), mended("args.a > 5", { a: 6, b: 1 })]).toEqual([true, false]);
    expect([mended(null, { a: 1 }), mended(null, { a: 1, b: 9 })]).toEqual([true, false]);
  });

  it.each([
    [
      "0193A2B4-1111-7222-8333-444455556666/7",
      "01930000-0000-7000-8000-000000000000/7",
      "0193FFFF-FFFF-7FFF-8FFF-FFFFFFFFFFFF/7",
    ],
    ["nightly", "nightly-10", "nightly-99"],
    ["n".repeat(256), `${"n".repeat(252)}-10`, `${"n".repeat(252)}-99`],
    ["v2-run123456-x", "v2-run121000-x", "v2-run129999-x"],
    ["job-0042", "job-0000", "job-9999"],
    ["7", "1", "9"],
    ["id-3fC9be", "id-0aA0aa", "id-9fF9ff"],
    ["k3Z9a", "a0A0a", "z9Z9z"],
    ["a3z9", "a0a0", "z9z9"],
    ["zz33a", "aa00a", "zz99z"],
  ])("gets a run named like %s", (name, lowest, highest) => {
    expect([nameLike(name, () => 0), nameLike(name, () => 0.999)]).toEqual([lowest, highest]);
  });

  it("takes its new run's name wherever it gave the old", () => {
    const args = { runs: ["a", "ab", null] };
    expect(renamed(args, "a", "c")).toEqual({ runs: ["c", "ab", null] });
    expect([renamed(args, null, "c"), renamed(args, "a", null)]).toEqual([args, args]);
  });
});
