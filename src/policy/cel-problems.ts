import { type CelFunc, isCelError, plan } from "@bufbuild/cel";
import { celEnvironment, childrenOf, displayName, type Expression } from "./cel.js";
import { parseExpression } from "./cel-syntax.js";
import { alternatives, didYouMean, type Fault, printable, quoted, shortened } from "./wording.js";

type Call = Extract<Expression["exprKind"], { case: "callExpr" }>["value"];

const TYPE_NAMES = ["int", "uint", "double", "bool", "string", "bytes", "list", "map", "null_type", "type"];
const VARIABLE_TYPES = new Map([
  ["tool", "string"],
  ["args", "map"],
  ["context", "map"],
  ["item", "map"],
]);
const MACROS = ["has", "all", "exists", "exists_one", "map", "filter"];
const BORROWED_FUNCTIONS = new Map([
  ["len", "size"],
  ["length", "size"],
  ["includes", "contains"],
  ["lower", "lowerAscii"],
  ["toLowerCase", "lowerAscii"],
  ["upper", "upperAscii"],
  ["toUpperCase", "upperAscii"],
  ["some", "exists"],
  ["any", "exists"],
  ["every", "all"],
  ["float", "double"],
  ["str", "string"],
]);

/** What can be seen to be wrong with a condition before any call is made. `allowed` names its variables. */
export function conditionProblems(source: string, allowed: readonly string[]): Fault[] {
  return problemsOf(source, allowed, ["bool"], (type) => ({
    message: `The condition gives a value of type ${type}, not true or false`,
    fix: "Compare it with something, as in args.amount > 100. Quotes around a whole condition go in once only.",
  }));
}

/** The same for the `sum` of a limit. */
export function amountProblems(source: string, allowed: readonly string[]): Fault[] {
  return problemsOf(source, allowed, ["double", "int", "uint"], (type) => ({
    message: `The amount gives a value of type ${type}, not a number`,
    fix: "Name a number, as in args.amount.",
  }));
}

/** The same for an argument of a canary. */
export function valueProblems(source: string, allowed: readonly string[]): Fault[] {
  return problemsOf(
    source,
    allowed,
    ["bool", "double", "int", "uint", "string", "list", "map", "null_type"],
    (type) => ({
      message: `The expression gives a value of type ${type}, which JSON cannot hold`,
      fix: "Convert it with string().",
    }),
  );
}

function problemsOf(
  source: string,
  allowed: readonly string[],
  wanted: string[],
  mistyped: (type: string) => Fault,
): Fault[] {
  const parsed = parseExpression(source);
  if ("fault" in parsed) return [parsed.fault];
  const faults = faultsIn(parsed.expression, allowed, []);
  const types = typesOf(parsed.expression);
  if (types && !types.some((type) => wanted.includes(type))) faults.push(mistyped(alternatives(types)));
  return [...new Map(faults.map((fault) => [fault.message, fault])).values()];
}

function faultsIn(expression: Expression, allowed: readonly string[], local: readonly string[]): Fault[] {
  const node = expression.exprKind;
  const within = (children: Expression[], names = local): Fault[] =>
    children.flatMap((child) => faultsIn(child, allowed, names));
  switch (node.case) {
    case "identExpr": {
      const { name } = node.value;
      const known = allowed.includes(name) || local.includes(name) || TYPE_NAMES.includes(name);
      return known ? [] : [unknownVariable(name, [...allowed, ...local.filter((each) => !each.startsWith("@"))])];
    }
    case "comprehensionExpr": {
      const children = childrenOf(expression);
      const { iterVar, accuVar } = node.value;
      return [...within(children.slice(0, 1)), ...within(children.slice(1), [...local, iterVar, accuVar])];
    }
    case "callExpr": {
      const call = unqualified(node.value);
      const fault = callFault(call);
      const operands = call.target ? [call.target, ...call.args] : call.args;
      // A misspelt macro binds no variable, so its arguments would only add noise.
      if (fault && call.target && call.args.length > 1) return [...within([call.target]), fault];
      return fault ? [...within(operands), fault] : within(operands);
    }
    default:
      return within(childrenOf(expression));
  }
}

function unknownVariable(name: string, known: string[]): Fault {
  const message = `Unknown variable ${quoted(name)}`;
  if (!known.includes("args"))
    return { message, fix: didYouMean(name, known) ?? `The variables are ${known.join(", ")}.` };
  if (name === "output") return { message, fix: "Only failed_if can read output: the tool has not run yet." };
  if (/^(none|nil|undefined)$/i.test(name)) return { message, fix: "Write null, or test for a field with has()." };
  const fix = didYouMean(name, [...known, "true", "false", "null"]);
  return {
    message,
    fix: fix ?? `Write args.${name} for an argument, or "${name}" for text. The variables are ${known.join(", ")}.`,
  };
}

/** `strings.quote(x)` parses as a method of a variable. */
function unqualified(call: Call): Call {
  const target = call.target?.exprKind;
  const name = target?.case === "identExpr" ? `${target.value.name}.${call.function}` : "";
  return overloadsOf(name).length > 0 ? { ...call, function: name, target: undefined } : call;
}

function overloadsOf(name: string): CelFunc[] {
  return [...(celEnvironment().funcs.find(name) ?? [])];
}

function callFault(call: Call): Fault | undefined {
  const name = call.function;
  if (!/^\w[\w.]*$/.test(name)) return undefined;
  if (MACROS.includes(name)) {
    const example = name === "has" ? "has(args.name)" : `args.items.${name}(item, item.price > 0)`;
    return { message: `${displayName(name)} is not written that way`, fix: `An example: ${example}.` };
  }
  const overloads = overloadsOf(name);
  if (overloads.length === 0) {
    const names = [...celEnvironment().funcs].map((func) => func.name).filter((each) => /^[a-z]/.test(each));
    return {
      message: `Unknown ${call.target ? "method" : "function"} ${quoted(name)}`,
      fix:
        didYouMean(BORROWED_FUNCTIONS.get(name) ?? name, [...names, ...MACROS]) ??
        "Use CEL's standard functions or its strings extension, or work the value out in your code and pass it in context.",
    };
  }
  if (!overloads.some((func) => !func.target === !call.target && func.arguments.length === call.args.length)) {
    const forms = overloads.map(
      (func) => `${func.target ? "x." : ""}${name}(${func.arguments.map((type) => type.name).join(", ")})`,
    );
    return {
      message: `${displayName(name)} is not written that way`,
      fix: `Write ${alternatives([...new Set(forms)])}.`,
    };
  }
  return literalFault(call);
}

/** Tries a literal regular expression, duration or timestamp now, since a bad one would fail on every call. */
function literalFault(call: Call): Fault | undefined {
  const literal = call.args[0];
  if (!["matches", "duration", "timestamp"].includes(call.function) || literal?.exprKind.case !== "constExpr")
    return undefined;
  const trial = {
    ...literal,
    exprKind: { case: "callExpr" as const, value: { ...call, target: call.target && literal } },
  };
  const result = plan(celEnvironment(), trial)();
  if (!isCelError(result)) return undefined;
  return {
    message: `${displayName(call.function)} cannot use its argument: ${printable(shortened(result.message, 120))}`,
    fix:
      call.function === "matches"
        ? "Use RE2 syntax, which has no look-around and no back-references."
        : 'Write it like duration("90m") or timestamp("2030-01-31T00:00:00Z").',
  };
}

/** The types that an expression can have, or undefined when that depends on the call. */
function typesOf({ exprKind: node }: Expression): string[] | undefined {
  switch (node.case) {
    case "constExpr":
      return [(node.value.constantKind.case ?? "").replace(/(64)?Value$/, "")];
    case "listExpr":
      return ["list"];
    case "structExpr":
      return ["map"];
    case "identExpr": {
      const type = VARIABLE_TYPES.get(node.value.name);
      return type ? [type] : undefined;
    }
    case "selectExpr":
      return node.value.testOnly ? ["bool"] : undefined;
    case "comprehensionExpr":
      return node.value.accuInit?.exprKind.case === "listExpr" ? ["list"] : ["bool"];
    case "callExpr":
      return resultTypes(node.value);
    default:
      return undefined;
  }
}

function resultTypes(call: Call): string[] | undefined {
  if (call.function === "_&&_" || call.function === "_||_") return ["bool"];
  const types =
    call.function === "_?_:_"
      ? call.args.slice(1).flatMap((branch) => typesOf(branch) ?? ["dyn"])
      : overloadsOf(call.function).map((func) => func.result.name);
  if (types.length === 0 || types.includes("dyn")) return undefined;
  return types.includes("double") && !types.includes("bool") ? ["double"] : [...new Set(types)];
}
