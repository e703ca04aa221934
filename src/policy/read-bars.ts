import type { Bar } from "../api/standings.js";
import type { Problems } from "./problems.js";
import { type Layout, layout } from "./schema.js";
import { fallbackOf, Section } from "./section.js";
import { quoted } from "./wording.js";
import { blankEntry, type Entry } from "./yaml-tree.js";

/** The file's bars by name. There is always one called `default`. */
export function readBars(file: Section<Layout["file"]>): Map<string, Bar> {
  const entries = [blankEntry("default"), ...file.named("bars")];
  return new Map(entries.map((entry) => [entry.key, readBar(entry, file.problems)]));
}

function readBar(entry: Entry, problems: Problems): Bar {
  const bar = new Section(layout().bar, entry, `bar ${quoted(entry.key)}`, problems);
  return {
    name: entry.key,
    success: readSuccess(bar),
    confidence: bar.get("confidence"),
    cycles: bar.get("cycles"),
    cycle: bar.get("cycle"),
    unit: bar.get("unit"),
    settle_ms: bar.get("settle"),
    min_review_ms: bar.get("min_review"),
    false_alarm: bar.get("false_alarm"),
    due_ms: bar.get("due"),
    coverage: bar.get("coverage"),
    incidents: bar.get("incidents"),
    stale_ms: bar.get("stale"),
    ...readEvals(bar),
    ...readScores(bar),
  };
}

function readScores(bar: Section<Layout["bar"]>): Pick<Bar, "scores"> {
  const scores = bar.named("scores").map((entry) => {
    const limits = new Section(layout().threshold, entry, `the threshold ${quoted(entry.key)}`, bar.problems);
    if (limits.lacks("mean") && limits.lacks("share") && limits.lacks("count")) {
      const fix = "Give it one, such as { mean: 0.95 }, { share: 1 } or { count: 0 }.";
      bar.problems.add(entry.offset, { message: `The threshold ${quoted(entry.key)} sets no limit`, fix });
    }
    const [mean = null, share = null, count = null] = [limits.get("mean"), limits.get("share"), limits.get("count")];
    return { name: entry.key, mean, share, count };
  });
  // In order of name, so that reordering the file is no change of bar.
  return scores.length > 0 ? { scores: scores.sort((one, other) => (one.name < other.name ? -1 : 1)) } : {};
}

function readEvals(bar: Section<Layout["bar"]>): Pick<Bar, "evals"> {
  const entry = bar.entry("evals");
  if (!entry) return {};
  const evals = new Section(layout().evals, entry, "evals", bar.problems);
  return {
    evals: {
      k: evals.get("k"),
      lower_bound: evals.get("lower_bound") ?? null,
      ungated: evals.get("ungated") ?? null,
      max_age_ms: evals.get("max_age"),
    },
  };
}

function readSuccess(bar: Section<Layout["bar"]>): Bar["success"] {
  const fields = layout().success;
  const entry = bar.entry("success");
  if (entry?.node.kind !== "map") {
    const rate = bar.get("success");
    return {
      advisory: rate ?? fallbackOf(fields.advisory),
      assisted: rate ?? fallbackOf(fields.assisted),
      autonomous: rate ?? fallbackOf(fields.autonomous),
    };
  }
  const rates = new Section(fields, entry, "success", bar.problems);
  const success = {
    advisory: rates.get("advisory"),
    assisted: rates.get("assisted"),
    autonomous: rates.get("autonomous"),
  };
  const isSound = (rung: keyof typeof success): boolean => rates.lacks(rung) || rates.written(rung) !== undefined;
  const shown = (rung: keyof typeof success): string =>
    `${success[rung]}${rates.has(rung) ? "" : " (the default)"} for ${rung}`;
  for (const [lower, higher] of [
    ["advisory", "assisted"],
    ["assisted", "autonomous"],
  ] as const) {
    if (success[lower] <= success[higher] || !isSound(lower) || !isSound(higher)) continue;
    rates.report(rates.has(higher) ? higher : lower, {
      message: `success falls from ${shown(lower)} to ${shown(higher)}`,
      fix: "Give each rung a rate at least as high as the one below it, or give one number for all.",
    });
  }
  return success;
}
