import type { Json, JsonObject } from "../api/common.js";
import type { ArgumentBound } from "../api/plans.js";
import { canonical } from "../ledger/json.js";
import { scaled } from "./limits.js";

export type Bounds = Record<string, ArgumentBound>;

/** What a step has let through. `sums` are scaled integers, one for each bound with a `sum`, in the order of names. */
export interface StepUse {
  calls: number;
  sums: string[];
}

export interface BoundedStep extends StepUse {
  tool: string;
  max_calls: number;
  bounds: Bounds;
}

/** The step that a call would use up, and what it would add to that step's sums. */
export interface PlanCharge {
  step: number;
  sums: string[];
}

/** A fault names arguments and never quotes them, since they may be redacted. */
export type Fit = PlanCharge | { fault: string };

/** Steps may be taken in any order. A call uses the first that it fits and that has room. */
export function fitCall(steps: readonly BoundedStep[], tool: string, args: JsonObject): Fit {
  let fault: string | undefined;
  for (const [index, step] of steps.entries()) {
    if (step.tool !== tool) continue;
    const outside = argumentFault(step.bounds, args);
    const full = outside === null ? roomFault(step, args) : null;
    if (outside === null && full === null)
      return { step: index, sums: sumsOf(step.bounds, args).map(({ adds }) => String(adds)) };
    // A step that the call fits but for its count explains more than one for other arguments.
    if (full !== null) fault = `step ${index + 1} ${full}`;
    else fault ??= `in step ${index + 1}, ${outside}`;
  }
  return { fault: fault ?? `no step calls ${tool}` };
}

export function withCharge<Use extends StepUse>(use: Use, { sums }: PlanCharge): Use {
  return {
    ...use,
    calls: use.calls + 1,
    sums: sums.map((adds, at) => String(BigInt(use.sums[at] ?? 0) + BigInt(adds))),
  };
}

function argumentFault(bounds: Bounds, args: JsonObject): string | null {
  const unbounded = Object.keys(args).find((name) => !Object.hasOwn(bounds, name));
  if (unbounded !== undefined) return `\`${unbounded.slice(0, 100).toWellFormed()}\` has no bound`;
  for (const [name, bound] of Object.entries(bounds)) {
    // Leaving an argument out can widen a call: a refund with no amount may be a refund of everything.
    if (!Object.hasOwn(args, name)) {
      if (!bound.optional) return `\`${name}\` is missing`;
    } else if (!isWithin(bound, args[name] ?? null)) return `\`${name}\` is outside its bound`;
  }
  return null;
}

function isWithin(bound: ArgumentBound, value: Json): boolean {
  if ("any" in bound) return true;
  if ("max" in bound) return typeof value === "number" && value >= (bound.min ?? 0) && value <= bound.max;
  const text = canonical(value);
  return valuesOf(bound).some((allowed) => canonical(allowed) === text);
}

/** The values that a bound spells out. */
export function valuesOf(bound: ArgumentBound): Json[] {
  if ("equals" in bound) return [bound.equals];
  return "one_of" in bound ? bound.one_of : [];
}

function roomFault(step: BoundedStep, args: JsonObject): string | null {
  if (step.calls >= step.max_calls) return "has had all of its calls";
  const over = sumsOf(step.bounds, args).find(({ adds, most }, at) => BigInt(step.sums[at] ?? 0) + adds > most);
  return over ? `would exceed its sum of \`${over.name}\`` : null;
}

function sumsOf(bounds: Bounds, args: JsonObject): { name: string; adds: bigint; most: bigint }[] {
  return Object.keys(bounds)
    .sort()
    .flatMap((name) => {
      const [bound, value] = [bounds[name], args[name]];
      if (!bound || !("max" in bound) || bound.sum === undefined) return [];
      return { name, adds: scaled(typeof value === "number" ? value : 0), most: scaled(bound.sum) };
    });
}
