import {
  type CelEnv,
  type CelFunc,
  type CelInput,
  type CelList,
  CelScalar,
  type CelValue,
  celEnv,
  celFunc,
  celList,
  celListConcat,
  celMap,
  isCelList,
  isCelMap,
  isCelUint,
  listType,
  type parse,
} from "@bufbuild/cel";
import { strings } from "@bufbuild/cel/ext";
import type { Json } from "../api/common.js";

export type Expression = NonNullable<ReturnType<typeof parse>["expr"]>;

const { DOUBLE, DYN, INT, STRING } = CelScalar;
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

let environment: CelEnv | undefined;

/** Standard CEL, whose regular expressions are RE2, with the strings extension and the overloads below. */
export function celEnvironment(): CelEnv {
  const list = listType(DYN);
  environment ??= celEnv({
    funcs: [
      ...strings,
      ...arithmetic("_+_", (left, right) => left + right),
      ...arithmetic("_-_", (left, right) => left - right),
      ...arithmetic("_*_", (left, right) => left * right),
      ...arithmetic("_/_", (left, right) => left / right),
      ...arithmetic("_%_", (left, right) => left % right),
      celFunc("double", [STRING], DOUBLE, (text) => finite(DECIMAL.test(text) ? Number(text) : Number.NaN)),
      celFunc("int", [STRING], INT, wholeNumber),
      celFunc("_+_", [list, list], list, joinLists),
    ],
  });
  return environment;
}

/** JSON numbers are doubles and `2` is an int, so plain CEL would refuse `args.amount * 2`. */
function arithmetic(operator: string, apply: (left: number, right: number) => number): CelFunc[] {
  const mixed = (left: number | bigint, right: number | bigint): number => finite(apply(Number(left), Number(right)));
  return [
    celFunc(operator, [DOUBLE, DOUBLE], DOUBLE, mixed),
    celFunc(operator, [DOUBLE, INT], DOUBLE, mixed),
    celFunc(operator, [INT, DOUBLE], DOUBLE, mixed),
  ];
}

/** NaN compares false with everything, which would wave a call past `approve_if`. */
function finite(value: number): number {
  if (!Number.isFinite(value)) throw new Error("the result is not a finite number");
  return value;
}

/** The library reads an empty string as 0. */
function wholeNumber(text: string): bigint {
  const value = /^[+-]?\d{1,19}$/.test(text) ? BigInt(text) : undefined;
  if (value === undefined || BigInt.asIntN(64, value) !== value) throw new Error("not a 64-bit whole number");
  return value;
}

const halves = new WeakMap<CelList, [CelList, CelList]>();

/** `map` and `filter` join once per item. The library reads such a chain recursively, in quadratic time. */
function joinLists(left: CelList, right: CelList): CelList {
  const joined = celListConcat(left, right);
  halves.set(joined, [left, right]);
  let flat: CelList | undefined;
  const flattened = (): CelList => (flat ??= flatten(joined));
  return Object.assign(joined, { get: (index: number) => flattened().get(index), values: () => flattened().values() });
}

function flatten(joined: CelList): CelList {
  const items: CelValue[] = [];
  const pending = [joined];
  for (let list = pending.pop(); list; list = pending.pop()) {
    const parts = halves.get(list);
    if (parts) pending.push(parts[1], parts[0]);
    else for (const item of list) items.push(item);
  }
  return celList(items);
}

/** Given plain objects, the library takes one with `$typeName` for a protobuf value and throws on `constructor`. */
export function toCelValue(value: Json): CelInput {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return celList(value.map(toCelValue));
  const map = celMap(new Map(Object.entries(value).map(([key, item]) => [key, toCelValue(item)])));
  // The library's own `has` misses a key whose value is null.
  map.has = (key) => map.get(key) !== undefined;
  return map;
}

/** Undefined for what JSON cannot hold. */
export function fromCelValue(value: CelValue): Json | undefined {
  if (value === null || typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "number") return Number.isFinite(value) ? value : undefined;
  if (typeof value === "bigint") return Number(value);
  if (isCelUint(value)) return Number(value.value);
  if (!isCelList(value) && !isCelMap(value)) return undefined;
  const items = [...value.values()].map(fromCelValue);
  if (!items.every((item) => item !== undefined)) return undefined;
  if (isCelList(value)) return items;
  const keys = [...value.keys()];
  return keys.every((key) => typeof key === "string")
    ? Object.fromEntries(keys.map((key, index) => [key, items[index] ?? null]))
    : undefined;
}

export function childrenOf({ exprKind: node }: Expression): Expression[] {
  const present = (...children: (Expression | undefined)[]): Expression[] => children.filter((child) => !!child);
  switch (node.case) {
    case "selectExpr":
      return present(node.value.operand);
    case "callExpr":
      return present(node.value.target, ...node.value.args);
    case "listExpr":
      return node.value.elements;
    case "structExpr":
      return node.value.entries.flatMap(({ keyKind, value }) =>
        present(keyKind.case === "mapKey" ? keyKind.value : undefined, value),
      );
    case "comprehensionExpr": {
      const { iterRange, accuInit, loopCondition, loopStep, result } = node.value;
      return present(iterRange, accuInit, loopCondition, loopStep, result);
    }
    default:
      return [];
  }
}

/** `_>_` as people write it, `>`, and `size` as `size()`. */
export function displayName(name: string): string {
  return /^[a-z]/i.test(name) ? `${name}()` : `"${name.replace(/[_@]/g, "")}"`;
}
