import { count, number } from "../../policy/wording.js";
import type { Cause, Horizon, LeftOut } from "./report.js";

export const CAUSES: Record<Cause, string> = {
  only_failures: "Every run failed, so no curve can be fitted. Add shorter tasks.",
  only_successes: "Every run succeeded, so no curve can be fitted. Add longer tasks.",
  one_length: "Every task has the same length, so no curve can be fitted. Add shorter and longer tasks.",
  separated:
    "Length separates the outcomes perfectly: no failure is shorter than any success, so the slope is unknown. Add runs near the boundary.",
  rising: "Success rises with task length, so there is no horizon. Check the minutes and the outcomes.",
  flat: "Success does not fall with task length, so there is no horizon. Add much shorter and much longer tasks.",
  diverged: "The fit did not converge. Check the minutes for extreme values.",
};

export function duration(minutes: number): string {
  const [amount, unit] = minutes < 1 ? [minutes * 60, "s"] : minutes < 120 ? [minutes, "min"] : [minutes / 60, "h"];
  const digits = amount < 0.001 || amount >= 1e6 ? amount.toExponential(0) : number(Number(amount.toPrecision(3)));
  return `${digits} ${unit}`;
}

const SHOWN_MINUTES = { least: 0.001 / 60, most: 100_000 * 60 };

/** A nearly flat curve gives horizons such as 3e+26 h, whose digits mean nothing. */
function bounded(minutes: number): string {
  const { least, most } = SHOWN_MINUTES;
  if (minutes < least) return "under 1 ms";
  return minutes > most ? `over ${duration(most)}` : duration(minutes);
}

export const BEYOND_DATA = "* Beyond the data: shorter or longer than every task that was tried.";

export function horizonText({ minutes, low, high, beyond_data }: Horizon): string {
  const flagged = (value: number | null, beyond: boolean): string =>
    value === null ? "no bound" : `${bounded(value)}${beyond ? "*" : ""}`;
  const ends = `${flagged(low, beyond_data.low)} to ${flagged(high, beyond_data.high)}`;
  return `${flagged(minutes, beyond_data.minutes)} (${low === null && high === null ? "no bounds" : ends})`;
}

export function leftOutText({ canary, no_outcome, no_minutes, zero_minutes }: LeftOut): string | null {
  const parts = [
    no_outcome > 0 && `${count(no_outcome, "run")} with no outcome`,
    no_minutes > 0 && `${count(no_minutes, "run")} whose outcome has no human_minutes`,
    zero_minutes > 0 && `${count(zero_minutes, "run")} with human_minutes of 0`,
    canary > 0 && count(canary, "canary run"),
  ].filter(Boolean);
  return parts.length > 0 ? `Left out: ${parts.join(", ")}.` : null;
}
