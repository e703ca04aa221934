import {
  type CelError,
  type CelInput,
  type CelResult,
  type CelValue,
  celType,
  isCelError,
  isCelUint,
  plan,
} from "@bufbuild/cel";
import type { Json, JsonObject } from "../api/common.js";
import { messageOf } from "../api/errors.js";
import { celEnvironment, childrenOf, displayName, type Expression, fromCelValue, toCelValue } from "./cel.js";
import { parseExpression } from "./cel-syntax.js";
import { answerOf, type Comparison, comparisonOf } from "./comparisons.js";

export { amountProblems, conditionProblems } from "./cel-problems.js";

/** Each object is converted once and remembered by identity, so it must not change after its first use. */
export interface Variables {
  tool: string;
  /** Null where a record of a past call lacks them. A condition that needs them then errors. */
  args: JsonObject | null;
  context: JsonObject | null;
  output?: Json;
}

/** What a check of an evaluation suite reads. */
export interface TrialVariables {
  state: JsonObject;
  calls: JsonObject[];
}

type AnyVariables = Variables | TrialVariables | { item: JsonObject };

/** An `error` never quotes the call's values, which may be redacted. */
export type Evaluated<T> = { ok: true; value: T } | { ok: false; error: string };

type Program = (bindings: Record<string, CelInput>) => CelResult;

/** A comparison gets its program only when a call needs it. */
interface Compiled {
  comparison: Comparison | null;
  program: Program | null;
}

const HAS_ARG = /\bhas[\s(]+args\b/;
const HAS_CONTEXT = /\bhas[\s(]+context\b/;

/** In characters of source, which a program's size follows. */
const CACHE_BUDGET = 1_000_000;
const compiled = new Map<string, Compiled>();
let cachedCharacters = 0;
const converted = new WeakMap<object, CelInput>();

export function evaluateCondition(source: string, variables: AnyVariables): Evaluated<boolean> {
  const result = evaluate(source, variables);
  if (!result.ok) return result;
  if (typeof result.value === "boolean") return { ok: true, value: result.value };
  return { ok: false, error: `the result is of type ${celType(result.value).name}, not true or false` };
}

export function evaluateAmount(source: string, variables: Variables): Evaluated<number> {
  const result = evaluate(source, variables);
  if (!result.ok) return result;
  const value = isCelUint(result.value) ? result.value.value : result.value;
  if (typeof value !== "number" && typeof value !== "bigint") {
    return { ok: false, error: `the amount is of type ${celType(value).name}, not a number` };
  }
  const amount = Number(value);
  if (!Number.isFinite(amount)) return { ok: false, error: "the amount is not a finite number" };
  if (amount < 0) return { ok: false, error: "the amount is negative" };
  // Turns -0 into 0.
  return { ok: true, value: Math.abs(amount) };
}

export function evaluateValue(source: string, variables: Variables): Evaluated<Json> {
  const result = evaluate(source, variables);
  if (!result.ok) return result;
  const value = fromCelValue(result.value);
  return value === undefined ? { ok: false, error: "the result is not JSON" } : { ok: true, value };
}

function evaluate(source: string, variables: AnyVariables): Evaluated<CelValue> {
  try {
    const condition = compile(source);
    const answer = condition.comparison && "tool" in variables ? answerOf(condition.comparison, variables) : null;
    if (answer !== null) return { ok: true, value: answer };
    const bindings: Record<string, CelInput> = Object.create(null);
    if ("tool" in variables) {
      // On a null, `has` answers false where anything else errors.
      if ((variables.args === null && HAS_ARG.test(source)) || (variables.context === null && HAS_CONTEXT.test(source)))
        return { ok: false, error: "a variable has no value" };
      bindings.tool = variables.tool;
      bindings.args = convertOnce(variables.args);
      bindings.context = convertOnce(variables.context);
      if (variables.output !== undefined) bindings.output = convertOnce(variables.output);
    } else if ("item" in variables) {
      bindings.item = convertOnce(variables.item);
    } else {
      bindings.state = convertOnce(variables.state);
      bindings.calls = convertOnce(variables.calls);
    }
    condition.program ??= plan(celEnvironment(), expressionOf(source));
    const result = condition.program(bindings);
    return isCelError(result) ? { ok: false, error: explain(result, source) } : { ok: true, value: result };
  } catch (error) {
    return { ok: false, error: messageOf(error) };
  }
}

function convertOnce(value: Json): CelInput {
  if (typeof value !== "object" || value === null) return value;
  const known = converted.get(value);
  if (known !== undefined) return known;
  const fresh = toCelValue(value);
  converted.set(value, fresh);
  return fresh;
}

function compile(source: string): Compiled {
  const known = compiled.get(source);
  if (known) return known;
  const expression = expressionOf(source);
  const comparison = comparisonOf(expression);
  const condition = { comparison, program: comparison ? null : plan(celEnvironment(), expression) };
  compiled.set(source, condition);
  cachedCharacters += source.length;
  for (const oldest of compiled.keys()) {
    if (cachedCharacters <= CACHE_BUDGET) break;
    compiled.delete(oldest);
    cachedCharacters -= oldest.length;
  }
  return condition;
}

function expressionOf(source: string): Expression {
  const parsed = parseExpression(source);
  if ("fault" in parsed) throw new Error(parsed.fault.message);
  return parsed.expression;
}

const QUOTES_NO_VALUE =
  /^(type mismatch|unbound function|the result is|u?int (overflow|divide by zero|modulus by zero))/;

/** The library's messages can quote an argument, so only those known not to are passed on. */
function explain({ message, exprId }: CelError, source: string): string {
  const field = /^field not found: (.*)$/s.exec(message)?.[1];
  if (field !== undefined) return source.includes(field) ? `there is no field "${field}"` : "a key was not found";
  const overload = /^found no matching overload for '?(.+?)'? applied to '(.*)'$/.exec(message);
  if (overload) return `${displayName(overload[1] ?? "")} does not apply to ${overload[2]}`;
  if (message === "unresolved attribute") return "a variable has no value";
  if (message.startsWith("index ")) return "an index is out of range";
  if (QUOTES_NO_VALUE.test(message)) return message.replace(/ during .*/, "");
  const name = functionAt(expressionOf(source), exprId);
  return `${name ? displayName(name) : "the expression"} cannot use the value that it was given`;
}

function functionAt(expression: Expression, id: bigint | undefined): string | undefined {
  if (expression.id === id && expression.exprKind.case === "callExpr") return expression.exprKind.value.function;
  return childrenOf(expression)
    .map((child) => functionAt(child, id))
    .find((name) => name !== undefined);
}
