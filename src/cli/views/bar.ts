import type { EvalsBar } from "../../api/board.js";
import type { Bar } from "../../api/standings.js";
import { describeThreshold } from "../../api/thresholds.js";
import { formatDuration } from "../../policy/duration.js";
import { count, number, percent } from "../terminal/words.js";

const CYCLES = { day: "day", week: "week", labelled: "labelled cycle" };

export function barLines(bar: Bar): string[] {
  const rates = (["advisory", "assisted", "autonomous"] as const).map(
    (rung) => `${rung} ${percent(bar.success[rung])}`,
  );
  const over = bar.cycles === 0 ? "" : `, over ${count(bar.cycles, CYCLES[bar.cycle])}`;
  return [
    `${bar.name}: ${rates.join(", ")}`,
    `at ${percent(bar.confidence)} confidence, one unit per ${bar.unit}${over}`,
    `settle ${formatDuration(bar.settle_ms)}, min_review ${formatDuration(bar.min_review_ms)}, ` +
      `false_alarm 1 in ${number(bar.false_alarm)}`,
    `incidents ${bar.incidents}, coverage ${percent(bar.coverage)} of audits due in ${formatDuration(bar.due_ms)}`,
    ...(bar.evals ? [evalsLine(bar.evals)] : []),
    ...(bar.scores ?? []).map((threshold) => `scores: ${threshold.name}, ${describeThreshold(threshold)}`),
  ];
}

function evalsLine({ k, lower_bound, ungated, max_age_ms }: EvalsBar): string {
  const rule = lower_bound === null ? `all of ${count(k, "trial")} pass` : `pass^${k} at least ${lower_bound}`;
  return `evals: ${rule}${ungated === null ? "" : ", ungated calls measured"}, at most ${formatDuration(max_age_ms)} old`;
}
