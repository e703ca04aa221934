import type { Json, Rung } from "../api/common.js";
import { RungsError } from "../api/errors.js";
import type { Bar } from "../api/standings.js";
import { sha256 } from "../ledger/chain.js";
import { canonical } from "../ledger/json.js";

/** Numbers the ladder's rules. A release that would read the same evidence differently takes the next. */
export const RULES = 1;

/** What is frozen before an attempt's evidence exists. */
export interface Terms {
  rules: number;
  bar: Bar;
  /** A digest of which calls the action covers. */
  covers: string;
  /** The rung being tried for. Null at the ceiling. */
  target: Rung | null;
}

export function requireKnownRules({ rules }: Terms): void {
  if (rules === RULES) return;
  const what = `This ledger has a bar frozen under ladder rules ${rules}, and this release knows only rules ${RULES}.`;
  throw new RungsError("store_too_new", `${what} Upgrade Rungs to read it.`);
}

/** Leaves out keys that are null or an empty list, so that an optional key added later changes nothing until it is set. */
function whatIsSet(value: Bar | Json): string {
  const isUnset = (child: unknown): boolean => child === null || (Array.isArray(child) && child.length === 0);
  return canonical(JSON.parse(JSON.stringify(value, (_, child) => (isUnset(child) ? undefined : child))));
}

/** A bar's name is no part of it. */
export function isSameBar(one: Bar, other: Bar): boolean {
  return whatIsSet({ ...one, name: "" }) === whatIsSet({ ...other, name: "" });
}

export function coverageDigest(coverage: Json): string {
  return sha256(whatIsSet(coverage));
}
