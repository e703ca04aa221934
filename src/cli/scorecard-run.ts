import { resolve } from "node:path";
import type { Scorecard, ScorecardGrouping, ScorecardQuery } from "../api/scorecard.js";
import { usageError } from "./failure.js";
import { requireInPolicy } from "./known-names.js";
import { withRungs } from "./ledger.js";
import { parseMoment } from "./moment.js";
import { type GlobalOptions, refuseLedgerOptions } from "./options.js";
import { saveFile } from "./save-file.js";
import { report } from "./terminal/print.js";
import { withProgress } from "./terminal/progress.js";
import { scorecardView } from "./views/scorecard.js";

const EXPORTS = {
  html: async () => (await import("../features/scorecard/export/html.js")).scorecardPage,
  markdown: async () => (await import("../features/scorecard/export/markdown.js")).scorecardMarkdown,
  csv: async () => (await import("../features/scorecard/export/csv.js")).scorecardCsv,
} satisfies Record<string, () => Promise<(scorecard: Scorecard) => string>>;
type Format = keyof typeof EXPORTS;

interface Options
  extends GlobalOptions,
    Partial<Record<Format | "agent" | "action" | "version" | "since" | "until", string>> {
  groupBy?: ScorecardGrouping[];
  hourlyRate?: number;
  setupCost?: number;
  setupRuns?: number;
}

export async function runScorecard(file: string | undefined, options: Options): Promise<void> {
  const targets = targetsOf(file, options);
  const query = queryOf(options);
  const scorecard = await (file === undefined ? fromLedger(query, options) : fromTable(file, query, options));
  for (const [format, path] of targets) await saveFile(path, (await EXPORTS[format]())(scorecard));
  await report(options, scorecard, () => scorecardView(scorecard));
}

function targetsOf(file: string | undefined, options: Options): [Format, string][] {
  const taken = new Set([file, options.db].flatMap((path) => (path === undefined ? [] : resolve(path))));
  return (Object.keys(EXPORTS) as Format[]).flatMap((format) => {
    const path = options[format];
    if (path === undefined) return [];
    if (taken.has(resolve(path))) throw usageError(`--${format} would write over ${path}. Give it a file of its own.`);
    taken.add(resolve(path));
    return [[format, path]];
  });
}

function queryOf({
  agent,
  action,
  version,
  since,
  until,
  groupBy,
  hourlyRate,
  setupCost,
  setupRuns,
}: Options): ScorecardQuery {
  if (setupRuns !== undefined && setupCost === undefined) throw usageError("--setup-runs needs --setup-cost.");
  return {
    ...{ agent, action, version, since: parseMoment(since, "--since"), until: parseMoment(until, "--until") },
    ...{ group_by: groupBy, hourly_rate: hourlyRate, setup_cost: setupCost, setup_runs: setupRuns },
  };
}

function fromLedger(query: ScorecardQuery, options: Options): Promise<Scorecard> {
  return withRungs(options, async (rungs) => {
    const scorecard = await withProgress("Reading runs", (onProgress) => rungs.getScorecard(query, { onProgress }));
    if (scorecard.overall.runs === 0) await requireInPolicy(rungs, query);
    return scorecard;
  });
}

async function fromTable(file: string, query: ScorecardQuery, options: Options): Promise<Scorecard> {
  refuseLedgerOptions(options, "does not go with a file, which is scored by itself");
  const { tableScorecard } = await import("../features/scorecard/table/scorecard.js");
  return withProgress("Reading runs", (onProgress) => tableScorecard(file, query, { onProgress }));
}
