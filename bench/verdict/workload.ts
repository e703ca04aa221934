import type { Verdict } from "../../src/api/decisions.js";
import type { Pick } from "../../src/stats/seeded.js";

/** A tool's rules, from which each contender's policy is written. */
export type Rules = { tool: string } & (
  | { kind: "read" }
  | { kind: "shadow" | "write"; currency: string; alone: number; most: number }
);

/** Of every ten actions, one is a look-up and one is in shadow. No two have the same amounts, so none share a program. */
export function rulesFor(actions: number): Rules[] {
  return Array.from({ length: actions }, (_, index) => {
    const tool = `tool_${String(index).padStart(4, "0")}`;
    if (index % 10 === 0) return { tool, kind: "read" };
    return {
      tool,
      kind: index % 10 === 1 ? "shadow" : "write",
      currency: "USD",
      alone: 100 + index,
      most: 5000 + index,
    };
  });
}

export interface Call {
  tool: string;
  args: { order: string; amount: number; currency: string };
}

export interface Case {
  call: Call;
  verdict: Verdict;
}

export type Judge = (call: Call) => Verdict;

/** Calls on every action in a seeded order, at and around its amounts, with the verdict that each is due. */
export function casesFor(all: Rules[], count: number, pick: Pick): Case[] {
  const anyOf = <Item>(items: Item[]): Item => items[pick(items.length)] as Item;
  return Array.from({ length: count }, (_, serial) => {
    const rules = anyOf(all);
    const { alone = 0, most = 0 } = rules.kind === "read" ? {} : rules;
    const amount = anyOf([1, 20, 40, 60, 80, alone, alone, alone + 1, most, most + 1]);
    const args = { order: `order-${serial}`, amount, currency: pick(20) === 0 ? "EUR" : "USD" };
    if (pick(100) === 0) return { call: { tool: "unknown", args }, verdict: "deny" };
    return { call: { tool: rules.tool, args }, verdict: verdictDue(rules, args) };
  });
}

function verdictDue(rules: Rules, { amount, currency }: Call["args"]): Verdict {
  if (rules.kind === "read") return "execute";
  if (currency !== rules.currency || amount > rules.most) return "deny";
  if (rules.kind === "shadow") return "shadow";
  return amount > rules.alone ? "hold" : "execute";
}
