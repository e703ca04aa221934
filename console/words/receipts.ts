import { RUNGS } from "../../src/api/common.js";
import type { Receipt } from "../../src/api/standings.js";
import { points, tally } from "./challenges.js";
import { capital, count, number, percent } from "./figures.js";
import { inPlainUnits } from "./ladder.js";

export function kindOf({ from, to, cause, evidence }: Receipt): string {
  if (from === null) return "Start";
  if (cause === "grant") return "Grant";
  if (cause === "challenge") return evidence ? "Take-over" : "Challenge";
  return RUNGS.indexOf(to) > RUNGS.indexOf(from) ? "Promotion" : "Demotion";
}

/** The summary, without the move that it begins with. */
export function causeOf({ summary, bar }: Receipt): string {
  return capital(inPlainUnits(summary.slice(summary.indexOf(": ") + 2), bar));
}

function luckOf(
  { alpha, log_e, attempt }: Record<"alpha" | "log_e" | "attempt", number>,
  unfit: string,
): Record<string, string> {
  return {
    "Chance of luck": `${unfit} passes at most ${Number((alpha * 100).toPrecision(3))}% of the time`,
    Test: `Log e-value ${log_e.toFixed(3)}, against the ${Math.log(1 / alpha).toFixed(3)} needed in attempt ${attempt}`,
  };
}

/** The figures that a change rests on, by label. Each is enough to work it out again by hand. */
export function evidenceOf({ evidence, bar }: Receipt): Record<string, string> {
  const unit = bar.unit === "run" ? "run" : "call";
  switch (evidence?.kind) {
    case "test":
      return {
        Judged: `${count(evidence.good, `good ${unit}`)} and ${number(evidence.bad)} bad, of ${number(evidence.units)} picked${evidence.unjudged > 0 ? `; ${number(evidence.unjudged)} unjudged were counted as bad` : ""}`,
        "Had to show": `A success rate above ${percent(evidence.success)}`,
        ...(evidence.false_pass !== undefined && {
          "Raised bar": `From ${percent((evidence.success - evidence.false_pass) / (1 - evidence.false_pass))}, since judges gave outcomes and may pass up to ${percent(evidence.false_pass)} of bad ${unit}s`,
        }),
        ...luckOf(evidence, "An action no better than that"),
        Cycles: `${evidence.cycles}, of ${bar.cycles} needed`,
      };
    case "cusum":
      return {
        Judged: `${count(evidence.bad, `bad ${unit}`)} and ${number(evidence.good)} good since the decline began`,
        "Had to keep": `A success rate of ${percent(evidence.success)}`,
        "Chance of bad luck": `An action at the bar sets this off once in ${count(bar.false_alarm, `judged ${unit}`)}`,
        Test: `CUSUM ${evidence.value.toFixed(3)}, against a threshold of ${evidence.threshold.toFixed(3)}`,
      };
    case "incidents":
      return { Incidents: `${number(evidence.incidents)} in ${count(evidence.units, unit)}`, Cycle: evidence.cycle };
    case "scores":
      return { "Thresholds missed": evidence.missed.join(", ") };
    case "challenge":
      return {
        Pairs: `${tally(evidence)} against version ${evidence.incumbent}, of ${number(evidence.pairs)}${evidence.unjudged > 0 ? `; ${number(evidence.unjudged)} unjudged were counted as lost` : ""}`,
        "Had to show": `A success rate less than ${points(evidence.margin)} below the incumbent's`,
        ...(evidence.by_scorers > 0 && {
          Scorers: `They judged ${count(evidence.by_scorers, "pair")}, so the margin was narrowed for their errors`,
        }),
        "Its own rate": `${percent(evidence.rate)}, against the ${percent(evidence.floor)} needed`,
        ...luckOf(evidence, "A version no better than that"),
      };
    case "coverage":
      return { Audits: `${evidence.judged} judged, of the last ${evidence.due} that fell due` };
    default:
      return {};
  }
}
