import type { ReactElement } from "react";
import type { Bar } from "../../../src/api/standings.js";
import { describeThreshold } from "../../../src/api/thresholds.js";
import { Facts } from "../../ui/values.js";
import { count, duration, percent } from "../../words/figures.js";

export function BarFacts({ bar }: { bar: Bar }): ReactElement {
  const { advisory, assisted, autonomous } = bar.success;
  const cycle = bar.cycle === "labelled" ? "cycle" : bar.cycle;
  return (
    <Facts
      of={{
        "Must be right": `${percent(advisory)} of the time for advisory, ${percent(assisted)} for assisted, ${percent(autonomous)} for autonomous`,
        "How sure": `${percent(bar.confidence)}${bar.cycles > 0 ? `, over at least ${count(bar.cycles, cycle)}` : ""}`,
        "Counted once": bar.unit === "run" ? "Each run, which is bad if any of its calls is" : "Each call",
        "Time for errors": bar.settle_ms > 0 && `${duration(bar.settle_ms)} before a good one counts`,
        "Shortest review": bar.min_review_ms > 0 && duration(bar.min_review_ms),
        "Also demotes": `${count(bar.incidents, "incident")} in a ${cycle}, or under ${percent(bar.coverage)} of audits done within ${duration(bar.due_ms)}`,
        "Each cycle scores": bar.scores?.map((each) => `${each.name}: ${describeThreshold(each)}`).join("\n"),
        "Board result":
          bar.evals && `${count(bar.evals.k, "trial")} of each task, within ${duration(bar.evals.max_age_ms)}`,
      }}
    />
  );
}
