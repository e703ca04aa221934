import type { Json, JsonObject } from "../api/common.js";
import type { Expression } from "./cel.js";

/**
 * Most conditions only compare fields of the call with constants or with each other, and the CEL library takes many
 * times longer over that than the rest of a verdict does. These are answered straight from the JSON. Whatever is not
 * plain, such as a missing field or operands of two types, is left to the library, which alone reports errors.
 */
export type Comparison =
  | { operator: "&&" | "||"; left: Comparison; right: Comparison }
  | { operator: "!"; left: Comparison; right: null }
  | { operator: "in"; left: Operand; right: Set<string> }
  | { operator: Relation; left: Operand; right: Operand };

const RELATIONS = ["==", "!=", "<", "<=", ">", ">="] as const;
type Relation = (typeof RELATIONS)[number];

type Constant = string | number | boolean;

/** A list is the path of a field, from its variable down. */
type Operand = Constant | string[];

interface Call {
  tool: string;
  args: JsonObject | null;
  context: JsonObject | null;
}

const VARIABLES: readonly string[] = ["tool", "args", "context"] satisfies (keyof Call)[];

/** Null for an expression that does anything else. */
export function comparisonOf(expression: Expression): Comparison | null {
  const { exprKind: node } = expression;
  if (node.case !== "callExpr") {
    const left = operandOf(expression);
    return left === null ? null : { operator: "==", left, right: true };
  }
  const { function: name, args } = node.value;
  if (name === "_&&_") return joined("&&", args);
  if (name === "_||_") return joined("||", args);
  const [first, second] = args;
  if (first && name === "!_") {
    const left = comparisonOf(first);
    return left && { operator: "!", left, right: null };
  }
  const left = first ? operandOf(first) : null;
  if (left === null || !second) return null;
  if (name === "@in") {
    const right = textsOf(second);
    return right && { operator: "in", left, right };
  }
  const operator = RELATIONS.find((relation) => name === `_${relation}_`);
  const right = operandOf(second);
  return operator && right !== null ? { operator, left, right } : null;
}

/** In halves, so that a long chain is not deep. */
function joined(operator: "&&" | "||", parts: Expression[]): Comparison | null {
  if (parts.length <= 1) return parts[0] ? comparisonOf(parts[0]) : null;
  const half = parts.length >> 1;
  const [left, right] = [joined(operator, parts.slice(0, half)), joined(operator, parts.slice(half))];
  return left && right && { operator, left, right };
}

function operandOf(expression: Expression): Operand | null {
  if (expression.exprKind.case !== "constExpr") return shared(pathOf(expression));
  const constant = expression.exprKind.value.constantKind;
  if (constant.case === "int64Value")
    return Number.isSafeInteger(Number(constant.value)) ? Number(constant.value) : null;
  const isPlain = constant.case === "doubleValue" || constant.case === "stringValue" || constant.case === "boolValue";
  return isPlain ? shared(constant.value) : null;
}

const MOST_SHARED = 1000;
const operands = new Map<string, Operand>();

/** Actions test the same few fields, and one copy of each stays in the processor's cache however many there are. */
function shared(operand: Operand | null): Operand | null {
  if (operand === null || typeof operand === "number") return operand;
  const text = JSON.stringify(operand);
  if (operands.size >= MOST_SHARED) operands.clear();
  if (!operands.has(text)) operands.set(text, JSON.parse(text));
  return operands.get(text) ?? operand;
}

function pathOf({ exprKind: node }: Expression): string[] | null {
  if (node.case === "identExpr") return VARIABLES.includes(node.value.name) ? [node.value.name] : null;
  if (node.case !== "selectExpr" || node.value.testOnly || !node.value.operand) return null;
  return pathOf(node.value.operand)?.concat(node.value.field) ?? null;
}

function textsOf({ exprKind: node }: Expression): Set<string> | null {
  const items = node.case === "listExpr" ? node.value.elements.map(operandOf) : null;
  return items?.every((item) => typeof item === "string") ? new Set(items) : null;
}

/** What the library would answer, or null where it must be asked. */
export function answerOf(comparison: Comparison, call: Call): boolean | null {
  switch (comparison.operator) {
    case "&&":
      return answerOf(comparison.left, call) && answerOf(comparison.right, call);
    case "||": {
      const left = answerOf(comparison.left, call);
      return left === false ? answerOf(comparison.right, call) : left;
    }
    case "!": {
      const left = answerOf(comparison.left, call);
      return left === null ? null : !left;
    }
    case "in": {
      const left = read(comparison.left, call);
      return typeof left === "string" ? comparison.right.has(left) : null;
    }
    default:
      return relate(comparison.operator, read(comparison.left, call), read(comparison.right, call));
  }
}

function read(operand: Operand, call: Call): Json | undefined {
  if (typeof operand !== "object") return operand;
  let value = call as Call & Json as Json | undefined;
  for (const field of operand) {
    if (typeof value !== "object" || value === null || Array.isArray(value) || !Object.hasOwn(value, field))
      return null;
    value = value[field];
  }
  return value;
}

function relate(relation: Relation, left: Json | undefined, right: Json | undefined): boolean | null {
  if (left === undefined || typeof left === "object" || typeof left !== typeof right) return null;
  if (relation === "==") return left === right;
  if (relation === "!=") return left !== right;
  if (typeof left !== "number" || typeof right !== "number") return null;
  if (relation === "<") return left < right;
  if (relation === "<=") return left <= right;
  return relation === ">" ? left > right : left >= right;
}
