import type { Rung } from "../../src/api/common.js";
import type { Bar, NextRung, Standing } from "../../src/api/standings.js";
import { aboutWhen, count, percent } from "./figures.js";

export const RUNG_MEANING: Record<Rung, string> = {
  shadow: "Recorded, never run",
  advisory: "A person answers every call",
  assisted: "Checks first, then a person",
  autonomous: "Runs alone, and is audited",
};

/** What happens next to an action, for someone who knows no statistics. */
export function outlook(standing: Standing, now: number): string {
  return `${[climb(standing, now), fall(standing)].filter(Boolean).join("; ")}.`;
}

function climb({ next, bar, retired, attempt }: Standing, now: number): string {
  if (retired) return "This version is retired";
  if (!next) return "As high as the policy allows";
  if (next.ready) return `Ready to sign for ${next.rung}`;
  const good = attempt.good + attempt.settling;
  const short = next.reviews_needed > 0 && attempt.bad > 0 && good / (good + attempt.bad) <= next.success;
  const undated = short ? `, but not at its present ${percent(good / (good + attempt.bad))} good` : "";
  const when = next.days_needed === null ? undated : `, ${aboutWhen(next.days_needed, now)}`;
  if (next.reviews_needed > 0) return `${count(next.reviews_needed, "more clean review")} to ${next.rung}${when}`;
  return `Enough reviews for ${next.rung}, but ${wait(next, bar)}${when}`;
}

function wait({ cycles, cycles_needed, blockers }: NextRung, { cycle: kind, settle_ms }: Bar): string {
  const cycle = kind === "labelled" ? "cycle" : kind;
  if (cycles < cycles_needed) return `${count(cycles_needed - cycles, `more ${cycle}`)} must end`;
  if (blockers.some(({ code }) => code === "evals")) return "it needs a passing board result";
  if (blockers.some(({ code }) => code === "scores")) return "its cycles must meet their thresholds";
  if (blockers.some(({ code }) => code === "known_failures")) return "its checks must catch its known failures";
  return settle_ms > 0 ? "errors need time to surface" : "their runs must end";
}

function fall({ demotion, retired }: Standing): string | null {
  if (!demotion || retired) return null;
  if (demotion.detection.total === null) return "not audited, so only reported errors would demote";
  return demotion.bad_in_a_row === 1
    ? "the next bad one would demote"
    : `${demotion.bad_in_a_row} bad in a row would demote`;
}

/** The server counts evidence in units. A reader knows them as runs or calls. */
export function inPlainUnits(message: string, { unit }: Bar): string {
  return message.replace(/(?<=\d (judged )?)units/, unit === "run" ? "runs" : "calls");
}
