import { counted } from "../ladder/wording.js";
import { sha256 } from "../ledger/chain.js";
import { evaluateAmount, type Variables } from "../policy/conditions.js";
import { formatDuration } from "../policy/duration.js";
import type { Limit } from "../policy/policy.js";

/** Amounts are whole billionths, so that sums are exact: 0.1 + 0.2 fits a limit of 0.3. */
const DECIMALS = 9;
/** A double is good for 15 digits. What follows them is binary noise. */
const SIGNIFICANT_DIGITS = 15;

/** What one release adds to a meter. `amount` is the decimal text of an integer. */
export interface Charge {
  meter: string;
  per: "run" | "window";
  amount: string;
  /** Whose limit it is, for a shell line. Otherwise it is the decision's action. */
  action?: string;
}

/** Rounds up, so that no positive amount is free. */
export function scaled(amount: number): bigint {
  const [mantissa = "0", exponent = "0"] = amount.toExponential(SIGNIFICANT_DIGITS - 1).split("e");
  const digits = BigInt(mantissa.replace(".", ""));
  const shift = Number(exponent) - (SIGNIFICANT_DIGITS - 1) + DECIMALS;
  const power = 10n ** BigInt(Math.abs(shift));
  return shift >= 0 ? digits * power : (digits + power - 1n) / power;
}

export function unscaled(amount: bigint): number {
  return Number(amount) / 10 ** DECIMALS;
}

/** Limits that measure the same thing share a meter, so changing `max` or a window's length forgets nothing. */
export function meterOf({ sum }: Limit): string {
  return sum === null ? "calls" : sha256(sum).slice(0, 16);
}

export interface Metering {
  charges: Charge[];
  /** The first limit that the call would break, or whose amount cannot be worked out. */
  breach: string | null;
}

/** `used` has what each limit has already let through, in the same order. */
export function meter(limits: readonly Limit[], used: readonly bigint[], variables: Variables): Metering {
  const charges: Charge[] = [];
  let breach: string | null = null;
  for (const [index, limit] of limits.entries()) {
    const evaluated = limit.sum === null ? ({ ok: true, value: 1 } as const) : evaluateAmount(limit.sum, variables);
    if (!evaluated.ok) {
      breach ??= `The amount \`${limit.sum}\` cannot be counted against its limit: ${evaluated.error}`;
      continue;
    }
    const amount = scaled(evaluated.value);
    const spent = used[index] ?? 0n;
    if (spent + amount > scaled(limit.max)) breach ??= describeBreach(limit, spent);
    const charge: Charge = {
      meter: meterOf(limit),
      per: limit.per === "run" ? "run" : "window",
      amount: String(amount),
    };
    if (!charges.some((other) => other.meter === charge.meter && other.per === charge.per)) charges.push(charge);
  }
  return { charges, breach };
}

function describeBreach({ sum, max, per }: Limit, spent: bigint): string {
  const what = sum === null ? counted(max, "call") : `${max} for \`${sum}\``;
  const period = per === "run" ? "run" : formatDuration(per);
  return `It would exceed the limit of ${what} per ${period}, of which ${unscaled(spent)} is used.`;
}
