import { describe, expect, test } from "vitest";
import type { Json, JsonObject } from "../../src/api/common.js";
import { conditionProblems, evaluateAmount, evaluateCondition } from "../../src/policy/conditions.js";

const call = (args: JsonObject, output?: Json) => ({ tool: "pay", args, context: { total: 50 }, output });
const failure = (text: string) => ({ ok: false, error: expect.stringContaining(text) });

describe("evaluateCondition", () => {
  const args = { amount: 40, name: " Ann ", note: null, items: [{ price: 1 }, { price: 2.5 }] };
  test.each([
    'tool == "pay" && args.amount <= context.total',
    "args.amount * 2 == 80 && 100 - args.amount == 60 && args.amount + 1 == 41",
    "args.amount / 16 == 2.5 && args.amount % 3 == 1 && args.amount in [40]",
    "args.items.all(item, item.price > 0) && args.items[1].price == 2.5",
    "args.items.map(item, item.price * 2) == [2, 5] && ([1] + [2, 3])[2] == 3",
    'args.name.trim().lowerAscii() == "ann" && args.name.matches("A.n")',
    'has(args.note) && "note" in args && args.note == null && !has(args.other)',
    'double("1.5") == 1.5 && int("-7") == -7 && type(args.name) == string',
    "args.amount > 1 // a comment",
  ])("%s", (source) => {
    expect(conditionProblems(source, ["tool", "args", "context"])).toEqual([]);
    expect(evaluateCondition(source, call(args))).toEqual({ ok: true, value: true });
  });

  test("false is a value, and output may be null", () => {
    expect(evaluateCondition("args.amount > 100", call(args))).toEqual({ ok: true, value: false });
    expect(evaluateCondition("output == null", call({}, null))).toEqual({ ok: true, value: true });
  });

  test.each([
    ["args.missing > 1", 'no field "missing"'],
    ["args.amount", "not true or false"],
    ["args.name > 1", '">" does not apply to (string, int)'],
    ["args.items[5].price > 1", "out of range"],
    ["output == null", "no value"],
    ["constructor == 1", "no value"],
    ["args.amount >", "not valid CEL"],
    ["double(args.name) > 100", "not a finite number"],
    ['int("") > 100', "int() cannot use"],
    ["(args.amount - 40) / 0 > 100", "not a finite number"],
  ])("%s is an error", (source, error) => {
    expect(evaluateCondition(source, call(args))).toEqual(failure(error));
  });

  test("an object with $typeName does not pass for a number", () => {
    const amount = { $typeName: "google.protobuf.DoubleValue", value: 1 };
    expect(evaluateCondition("args.amount < 100", call({ amount })).ok).toBe(false);
    expect(evaluateCondition("args.list[0] < 100", call({ list: [amount] })).ok).toBe(false);
    expect(evaluateAmount("args.amount", call({ amount })).ok).toBe(false);
  });

  test("constructor and __proto__ are keys like any other", () => {
    const odd = JSON.parse('{"constructor": null, "inner": {"constructor": 1, "__proto__": 2}}');
    const source = "args.inner.constructor == 1 && args.inner.__proto__ == 2 && !has(args.toString)";
    expect(evaluateCondition(source, call(odd))).toEqual({ ok: true, value: true });
  });

  test.each([
    "int(args.card) > 0",
    "context[args.card]",
    "timestamp(args.card) > 0",
    "bool(args.card)",
    '"".matches(args.card)',
  ])("the error of %s does not quote the argument", (source) => {
    const result = evaluateCondition(source, call({ card: "(4111-1111" }));
    expect(result.ok).toBe(false);
    expect(JSON.stringify(result)).not.toContain("4111");
  });

  test("a pattern that would backtrack for ever ends", () => {
    expect(evaluateCondition('args.text.matches("^(a+)+$")', call({ text: `${"a".repeat(5000)}!` }))).toEqual({
      ok: true,
      value: false,
    });
  });

  test("a mapped list of 20,000 items can be read", () => {
    const list = Array.from({ length: 20_000 }, (_, index) => index);
    expect(evaluateCondition("39998 in args.list.map(x, x * 2)", call({ list }))).toEqual({ ok: true, value: true });
  });
});

describe("evaluateAmount", () => {
  test.each([
    ["args.amount * 2", 5],
    ["size(args)", 1],
    ["3u", 3],
    ["-0.0", 0],
  ])("%s", (source, value) => {
    expect(evaluateAmount(source, call({ amount: 2.5 }))).toEqual({ ok: true, value });
  });

  test.each([
    [-1, "negative"],
    [Number.POSITIVE_INFINITY, "finite"],
    [Number.NaN, "finite"],
    ["40", "not a number"],
    [null, "not a number"],
  ])("refuses %s", (amount, error) => {
    expect(evaluateAmount("args.amount", call({ amount }))).toEqual(failure(error));
  });
});

describe("conditionProblems", () => {
  test.each([
    ["args.a = 1", "not valid CEL", "=="],
    ["args.a === 1", "not valid CEL", "Write == or !="],
    ['args.a == "x=y" and args.b', 'from "and args.b"', "&&"],
    ["args.a == “x”", "not valid CEL", "straight quotes"],
    ["(args.a > 1", "not valid CEL", "open bracket"],
    ["contxt.a > 1", 'Unknown variable "contxt"', '"context"'],
    ["amount > 1", 'Unknown variable "amount"', "args.amount"],
    ["args.a == True", 'Unknown variable "True"', '"true"'],
    ["args.a.all(x, x > 0) && x > 0", 'Unknown variable "x"', "args.x"],
    ["x.all(x, x > 0)", 'Unknown variable "x"', "args.x"],
    ['tool.startswith("a")', 'Unknown method "startswith"', '"startsWith"'],
    ["len(args.a) > 1", 'Unknown function "len"', '"size"'],
    ["args.a.every(x, x > 0)", 'Unknown method "every"', '"all"'],
    ['contains(tool, "a")', "not written that way", "x.contains(string)"],
    ["has(args)", "not written that way", "has(args.name)"],
    ['tool.matches("(?=a)")', "cannot use its argument", "RE2"],
    ['duration("soon") > duration("1h")', "cannot use its argument", "90m"],
    ["args.a + 1", "not true or false", "Compare"],
    ['"args.a > 1"', "type string", "Compare"],
    ["args.a.filter(x, x > 0)", "type list", "Compare"],
    [" ", "empty", "remove the key"],
  ])("%s", (source, message, fix) => {
    expect(conditionProblems(source, ["tool", "args", "context"])).toEqual([
      { message: expect.stringContaining(message), fix: expect.stringContaining(fix) },
    ]);
  });

  test.each([
    ["10,000 characters", `tool == "${"a".repeat(10_000)}"`],
    ["too deeply", `${"(".repeat(33)}true${")".repeat(33)}`],
    ["too deeply", `args${".a".repeat(3000)}`],
  ])("bounds: %s", (message, source) => {
    expect(conditionProblems(source, ["tool", "args"])[0]?.message).toContain(message);
    expect(evaluateCondition(source, call({}))).toEqual(failure(message));
  });

  test.each([
    "output.failed",
    "args.a ? args.b : false",
    "strings.quote(tool) == tool",
    "args.a.exists_one(x, args.b.all(y, x < y))",
  ])("accepts %s", (source) => {
    expect(conditionProblems(source, ["tool", "args", "output"])).toEqual([]);
  });
});
