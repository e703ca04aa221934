import { type Effect, RUNGS, type Rung } from "../api/common.js";
import type { Bar } from "../api/standings.js";
import { amountProblems, conditionProblems } from "./cel-problems.js";
import type { ActionPolicy, Check, Limit } from "./policy.js";
import { readCanaries } from "./read-canaries.js";
import { readBadCalls } from "./read-known-failures.js";
import { type Layout, layout } from "./schema.js";
import type { Fields } from "./schema-values.js";
import { Section } from "./section.js";
import { parsePattern, pathFault, patternFault } from "./shell/pattern-syntax.js";
import { quoted } from "./wording.js";

export type ActionSection = Section<Layout["action"]>;

const CALL_VARIABLES = ["tool", "args", "context"];

/** Where a required value is faulty, a stand-in lets the reading go on. The policy is then never returned. */
export function readAction(name: string, action: ActionSection, bars: Map<string, Bar>): ActionPolicy {
  const effect = action.get("effect") ?? "irreversible";
  if (action.has("tools") && action.items("tools").length === 0) {
    action.report("tools", { message: "tools is empty", fix: "List at least one tool name or pattern." });
  }
  const redact = readRedact(action);
  return {
    name,
    tools: action.values("tools"),
    when: readExpression(action, "when"),
    ...readPatterns(action, "commands"),
    ...readPatterns(action, "paths"),
    effect,
    ...readRungs(action, effect),
    bar: readBar(action, bars),
    promotion: action.get("promotion"),
    audit: action.get("audit") ?? null,
    scope: readExpression(action, "scope"),
    approve_if: readExpression(action, "approve_if"),
    limits: action.sections("limits", layout().limit, "a limit").map(readLimit),
    checks: readChecks(action),
    veto_ms: action.get("veto") ?? null,
    expires_ms: action.get("expires"),
    approval_ttl_ms: action.get("approval_ttl"),
    result_timeout_ms: action.get("result_timeout"),
    idempotent: action.get("idempotent"),
    failed_if: readExpression(action, "failed_if"),
    redact,
    rollback: action.get("rollback")?.trim() || null,
    ...readQuorum(action, "approvers"),
    ...readQuorum(action, "signers"),
    ...(action.has("depends_on") && { depends_on: action.values("depends_on") }),
    ...readCanaries(action, redact),
    ...readBadCalls(action),
  };
}

function readPatterns(action: ActionSection, key: "commands" | "paths"): Pick<ActionPolicy, "commands" | "paths"> {
  if (!action.has(key)) return {};
  const patterns = action.list(key);
  for (const { value, offset } of patterns) {
    const fault = (key === "paths" ? pathFault : patternFault)(value);
    if (fault) action.problems.add(offset, fault);
  }
  if (patterns.length === action.items(key).length && patterns.every(({ value }) => parsePattern(value).exception)) {
    const [what, example] = key === "paths" ? ["file", "**/*.md"] : ["command", "npm test *"];
    action.report(key, { message: `${key} names no ${what}`, fix: `List one, such as "${example}".` });
  }
  return { [key]: [...new Set(patterns.map(({ value }) => value.trim().replace(/\s+/g, " ")))] };
}

function readQuorum(action: ActionSection, key: "approvers" | "signers"): Pick<ActionPolicy, "approvers" | "signers"> {
  const entry = action.entry(key);
  if (!entry) return {};
  if (key === "signers" && action.get("promotion") === "auto") {
    action.report(key, {
      message: "An action with promotion: auto waits for no signers",
      fix: "Remove one of the two.",
    });
  }
  if (key === "approvers" && action.get("veto")) {
    action.report(key, {
      message: "With a veto window, a call would proceed without its approvers",
      fix: "Remove one of the two.",
    });
  }
  if (entry.node.kind === "list") {
    action.report(key, {
      message: `${key} must say how many are needed`,
      fix: `Write ${key}: { count: 1, names: [...] }.`,
    });
    return {};
  }
  if (entry.node.kind === "scalar") return { [key]: { count: action.get(key) ?? 1, names: null } };
  const quorum = new Section(layout().quorum, entry, key, action.problems);
  const count = quorum.get("count");
  const names = quorum.has("names") ? [...new Set(quorum.values("names"))] : null;
  if (names && names.length < count) {
    quorum.report("names", {
      message: `${key} needs ${count} people, and names ${names.length}`,
      fix: "Name more, or lower count.",
    });
  }
  return { [key]: { count, names } };
}

function readExpression<Shape extends Fields>(section: Section<Shape>, key: keyof Shape & string): string | null {
  const written: unknown = section.written(key);
  if (typeof written !== "string") return null;
  const source = written.trim();
  const allowed = key === "failed_if" ? [...CALL_VARIABLES, "output"] : CALL_VARIABLES;
  for (const fault of (key === "sum" ? amountProblems : conditionProblems)(source, allowed)) {
    section.report(key, { ...fault, message: `${key}: ${fault.message}` });
  }
  return source;
}

function readRungs(
  action: ActionSection,
  effect: Effect,
): Pick<ActionPolicy, "start" | "floor" | "ceiling" | "skip" | "new_version"> {
  const ceiling = action.get("ceiling");
  const isAbove = (rung: Rung, other: Rung): boolean => RUNGS.indexOf(rung) > RUNGS.indexOf(other);
  const capped = (rung: Rung): Rung => (isAbove(rung, ceiling) ? ceiling : rung);
  for (const key of ["start", "floor"] as const) {
    const rung = action.written(key);
    if (rung && isAbove(rung, ceiling)) {
      action.report(key, {
        message: `${key} (${rung}) is above ceiling (${ceiling})`,
        fix: `Lower ${key}, or remove it.`,
      });
    }
  }
  const start = action.written("start");
  const skipped = action.list("skip");
  for (const { value, offset } of skipped) {
    const key = value === ceiling ? "ceiling" : value === start ? "start" : undefined;
    if (key)
      action.problems.add(offset, {
        message: `skip holds ${value}, which is the action's ${key}`,
        fix: `Remove it from skip, or change ${key}.`,
      });
  }
  return {
    start: capped(start ?? (effect === "read" ? "autonomous" : "shadow")),
    floor: capped(action.get("floor")),
    ceiling,
    skip: RUNGS.filter((rung) => skipped.some(({ value }) => value === rung)),
    new_version: capped(action.get("new_version") ?? (effect === "read" ? "autonomous" : "assisted")),
  };
}

function readBar(action: ActionSection, bars: Map<string, Bar>): Bar {
  const name = action.get("bar");
  if (!bars.has(name)) {
    action.report("bar", {
      message: `Unknown bar ${quoted(name)}`,
      fix: action.problems.suggest(name, bars) ?? "Define it under bars, at the top level.",
    });
  }
  return bars.get(name) ?? (bars.get("default") as Bar);
}

function readRedact(action: ActionSection): string[] {
  for (const { value, offset } of action.list("redact")) {
    if (!value.includes("*")) continue;
    const fix = "Name each field. A bare name matches at any depth, in lists too.";
    action.problems.add(offset, { message: `redact takes no patterns, so ${quoted(value)} would mask nothing`, fix });
  }
  return action.values("redact");
}

function readLimit(limit: Section<Layout["limit"]>): Limit {
  return { sum: readExpression(limit, "sum"), max: limit.get("max") ?? 0, per: limit.get("per") ?? "run" };
}

function readChecks(action: ActionSection): Check[] {
  const names = new Set<string>();
  return action.sections("checks", layout().check, "a check").map((check) => {
    const name = check.get("name") ?? "";
    if (name && names.has(name))
      check.report("name", { message: `Two checks are named ${quoted(name)}`, fix: "Rename one of them." });
    names.add(name);
    if (check.has("expr") && check.has("url")) {
      check.report("url", { message: "A check has both expr and url", fix: "Split it into two checks." });
    } else if (check.lacks("expr") && check.lacks("url")) {
      check.report("expr", {
        message: "A check has neither expr nor url",
        fix: "Add one, such as expr: args.amount <= context.order_total.",
      });
    } else if (check.has("expr") && check.has("timeout")) {
      check.report("timeout", { message: "timeout applies only to a check with a url", fix: "Remove it." });
    }
    const [expr, url, timeout_ms] = [readExpression(check, "expr"), check.get("url") ?? "", check.get("timeout")];
    return expr === null ? { name, url, timeout_ms } : { name, expr };
  });
}
