import { expect, test } from "vitest";
import type { Json, JsonObject } from "../../src/api/common.js";
import { parseExpression } from "../../src/policy/cel-syntax.js";
import { answerOf, comparisonOf } from "../../src/policy/comparisons.js";
import { evaluateCondition } from "../../src/policy/conditions.js";
import { seededPick } from "../../src/stats/seeded.js";

const FIELDS = ["args.a", "args.a", "args.b", "context.a", "args.a.b", "args.a.length", "args.constructor", "tool"];
const CONSTANTS = ["0", "1", "-1", "2", "1.5", "-0.0", "9007199254740993", "1u", '""', '"1"', '"pay"', "true", "null"];
const LISTS = ["[]", '["pay", "1"]', '["pay", 1]', "[1, 2]", "args.b"];
const NUMBERS: Json[] = [0, -0, 1, -1, 2, 1.5, 2 ** 53, 1e300];
const OTHERS: Json[] = ["", "1", "pay", "é", true, false, null, [1], ["pay"], { b: 1 }, { length: 1 }];

function directAnswer(source: string, call: Parameters<typeof answerOf>[1]): boolean | null {
  const parsed = parseExpression(source);
  const comparison = "expression" in parsed ? comparisonOf(parsed.expression) : null;
  return comparison && answerOf(comparison, call);
}

test("a comparison gets the answer that the CEL library gives, whatever the call holds", () => {
  const pick = seededPick(1);
  const anyOf = <Item>(items: Item[]): Item => items[pick(items.length)] as Item;
  const operand = (): string => anyOf(pick(2) ? FIELDS : CONSTANTS);
  const condition = (depth: number): string => {
    const kind = depth === 0 ? pick(6) : pick(10);
    if (kind < 4) return `${anyOf(FIELDS)} ${anyOf(["==", "!=", "<", "<=", ">", ">="])} ${operand()}`;
    if (kind === 4) return `${operand()} in ${anyOf(LISTS)}`;
    if (kind === 5) return anyOf([...FIELDS, "true", "false", "has(args.a)"]);
    if (kind === 6) return `!(${condition(depth - 1)})`;
    return `(${Array.from({ length: 2 + pick(2) }, () => condition(depth - 1)).join(anyOf([" && ", " || "]))})`;
  };
  const object = (): JsonObject | null =>
    pick(20) === 0
      ? null
      : Object.fromEntries(
          ["a", "b"].filter(() => pick(10) > 0).map((key) => [key, anyOf(pick(2) ? NUMBERS : OTHERS)]),
        );

  let answered = 0;
  for (let round = 0; round < 600; round++) {
    const source = condition(2);
    for (let calls = 0; calls < 10; calls++) {
      const call = { tool: "pay", args: object(), context: object() };
      const value = directAnswer(source, call);
      if (value === null) continue;
      answered++;
      // Indexing is no comparison, so this form goes to the library.
      const library = evaluateCondition(`[${source}][0]`, call);
      expect({ source, call, ...library }).toEqual({ source, call, ok: true, value });
    }
  }
  expect(answered).toBeGreaterThan(500);
});

test("the usual conditions need no library, and a missing field or another type is left to it", () => {
  const source = 'args.currency in ["USD", "EUR"] && args.amount <= context.order.total && !args.forced';
  const call = (args: JsonObject) => ({ tool: "pay", args, context: { order: { total: 50 } } });
  expect(directAnswer(source, call({ currency: "USD", amount: 50, forced: false }))).toBe(true);
  expect(directAnswer(source, call({ currency: "USD", amount: 50.5, forced: false }))).toBe(false);
  expect(directAnswer(source, call({ currency: "USD", amount: "50", forced: false }))).toBeNull();
  expect(directAnswer(source, call({ currency: "USD", amount: 50 }))).toBeNull();
});
