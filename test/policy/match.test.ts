import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { JsonObject } from "../../src/api/common.js";
import { coverageOf, findAction } from "../../src/policy/match.js";
import { matchAction } from "../../src/policy/match-action.js";
import type { ActionPolicy } from "../../src/policy/policy.js";
import { agentOf, withActions, withKeys } from "./helpers.js";

const call = (tool: string, args: JsonObject = {}) => ({ tool, args, context: {} });
const base = agentOf(withKeys());
const agentWith = (patterns: string[]) => ({
  ...base,
  actions: patterns.map((tool, index) => ({ ...(base.actions[0] as ActionPolicy), name: `a${index}`, tools: [tool] })),
});
const matches = (pattern: string, name: string) => new RegExp(`^${pattern.replaceAll("*", ".*")}$`).test(name);
const patterns = fc.array(fc.string({ unit: fc.constantFrom("a", "b", "*"), minLength: 1, maxLength: 4 }), {
  maxLength: 6,
});
const namesUpTo = (length: number): string[] =>
  length === 0 ? [""] : ["", ...namesUpTo(length - 1).flatMap((name) => [`${name}a`, `${name}b`])];

describe("matchAction", () => {
  const agent = agentOf(
    withActions(
      "small: { tools: [pay*], effect: reversible, when: args.amount < 10 }",
      "large: { tools: [pay], effect: irreversible }",
      "dotted: { tools: ['a.b?'], effect: read }",
    ),
  );

  test("the first action that matches wins, a glob over a later exact name", () => {
    expect(matchAction(agent, call("pay", { amount: 5 })).action?.name).toBe("small");
    expect(matchAction(agent, call("pay", { amount: 50 })).action?.name).toBe("large");
    expect(matchAction(agent, call("payout", { amount: 50 }))).toEqual({ action: null, error: null });
  });

  test("a when that errors stops the search", () => {
    expect(matchAction(agent, call("pay"))).toEqual({
      action: null,
      error: 'The when of small could not be evaluated: there is no field "amount"',
    });
  });

  test("only * is special, and letter case counts", () => {
    expect(matchAction(agent, call("a.b?")).action?.name).toBe("dotted");
    for (const tool of ["axb?", "a.bc", "PAY", "constructor"]) expect(matchAction(agent, call(tool)).action).toBeNull();
  });

  test("many stars do not backtrack", () => {
    expect(matchAction(agentWith([`${"*a".repeat(90)}*b*`]), call("a".repeat(5000))).action).toBeNull();
  });

  test("agrees with trying each pattern in turn", () => {
    const names = namesUpTo(5);
    const agrees = (list: string[]) => {
      const indexed = agentWith(list);
      expect(names.map((name) => matchAction(indexed, call(name)).action?.tools[0])).toEqual(
        names.map((name) => list.find((pattern) => matches(pattern, name))),
      );
    };
    fc.assert(fc.property(patterns, agrees), { seed: 1, numRuns: 300 });
  });
});

describe("coverageOf", () => {
  const coverage = (...actions: string[]) => {
    const agent = agentOf(withActions(...actions));
    return coverageOf(agent, findAction(agent, "it") as ActionPolicy);
  };
  const earlier = "first: { tools: [pay_card], effect: read, when: args.a }";
  const it = "it: { tools: [pay_*, refund], effect: reversible }";
  const plus = (key: string) => it.replace(" }", `, ${key} }`);

  test.each([
    ["its tools are reordered", [earlier, it.replace("pay_*, refund", "refund, pay_*")]],
    ["a limit is added", [earlier, plus("limits: { max: 1, per: run }")]],
    ["an earlier action is renamed", [earlier.replace("first", "other"), it]],
    ["an earlier action gains an unrelated tool", [earlier.replace("pay_card", "pay_card, mail"), it]],
    ["an unrelated action comes first", ["new: { tools: [get_*], effect: read }", earlier, it]],
    ["an action comes after", [earlier, it, "rest: { tools: ['*'], effect: read }"]],
  ])("is the same when %s", (_, actions) => {
    expect(coverage(...actions)).toEqual(coverage(earlier, it));
  });

  test.each([
    ["its tools change", [earlier, it.replace("refund", "repay")]],
    ["its when changes", [earlier, plus("when: args.b")]],
    ["its scope changes", [earlier, plus("scope: args.b")]],
    ["its effect changes", [earlier, it.replace("reversible", "read")]],
    ["an earlier when changes", [earlier.replace("args.a", "args.b"), it]],
    ["the earlier action goes", [it]],
  ])("changes when %s", (_, actions) => {
    expect(coverage(...actions)).not.toEqual(coverage(earlier, it));
  });

  test("holds exactly the earlier patterns that share a name with the action", () => {
    const names = namesUpTo(7);
    const isExact = (list: string[]) => {
      const agent = agentWith(list);
      for (const [index, action] of agent.actions.entries()) {
        const own = names.filter((name) => matches(list[index] as string, name));
        const rivals = list.slice(0, index).filter((other) => own.some((name) => matches(other, name)));
        const found = (coverageOf(agent, action) as { earlier: { tool: string }[] }).earlier.map(({ tool }) => tool);
        expect(new Set(found)).toEqual(new Set(rivals));
      }
    };
    fc.assert(fc.property(patterns, isExact), { seed: 1, numRuns: 200 });
  });
});
