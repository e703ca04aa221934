import { existsSync, statSync } from "node:fs";
import { type BoardOptions, buildBoard } from "../../features/board/board.js";
import { TranscriptShelf } from "../../features/board/transcripts.js";
import { readPolicy } from "../../policy/load.js";
import { CHECK_FAILED, usageError } from "../failure.js";
import { type GlobalOptions, refuseLedgerOptions, refuseOptions } from "../options.js";
import { paragraphs } from "../terminal/layout.js";
import { report } from "../terminal/print.js";
import { withProgress } from "../terminal/progress.js";
import { boardView } from "../views/board.js";
import { recordedView } from "../views/results.js";
import { writeReports } from "./reports.js";

export interface BoardFlags extends GlobalOptions {
  policy?: string;
  k?: number;
  check?: boolean;
  agent?: string;
  action?: string[];
  system?: string;
  apart?: boolean;
  baseline?: string[];
  html?: string;
  markdown?: string;
  queue: number;
  record?: boolean;
  version?: string;
  rubric?: string[];
}

export async function runBoard(files: string[], flags: BoardFlags): Promise<void> {
  if (!flags.record) {
    refuseOptions(flags, ["version", "rubric"], "goes only with --record");
    refuseLedgerOptions(flags, "goes only with --record");
  }
  if (!flags.record && !flags.policy) refuseOptions(flags, ["agent"], "goes only with --policy or --record");
  refuseToOverwrite(
    [...files, ...(flags.baseline ?? []), ...(flags.rubric ?? []), flags.policy],
    [flags.html, flags.markdown],
  );
  const given = flags.policy === undefined ? null : await readPolicy(flags.policy);
  const recording = flags.record ? await (await import("./record.js")).prepareRecording(flags, given) : null;
  const policy = recording?.policy ?? given;
  const shelf = new TranscriptShelf();
  const board = await withProgress("Reading", (onProgress) =>
    buildBoard(files, {
      policy,
      k: flags.k,
      agent: flags.agent,
      actions: flags.action,
      system: flags.system,
      apart: flags.apart,
      baseline: flags.baseline && baselineOf(flags.baseline),
      queueSize: flags.queue,
      holdoutKey: process.env.RUNGS_HOLDOUT_KEY,
      now: Date.now(),
      shelf: flags.html || flags.record ? shelf : undefined,
      onProgress,
    }),
  );
  await writeReports(flags, board, shelf, policy?.policy ?? null);
  const recorded = await recording?.record(board, shelf.kept);
  await report(flags, { ...board, recorded }, () =>
    paragraphs(boardView(board), recorded ? recordedView(recorded) : []),
  );
  if (flags.check && board.verdict === "hold") process.exitCode = CHECK_FAILED;
}

/** A word that names no file, and does not look like one, names a system. */
function baselineOf(given: string[]): BoardOptions["baseline"] {
  const [only = "", second] = given;
  const isFile = second !== undefined || existsSync(only) || /\.(json|jsonl|csv|xml|eval)$/i.test(only);
  return isFile ? { files: given } : { system: only };
}

/** `rungs board --html *.json` would otherwise write the page over the first of the results. */
function refuseToOverwrite(inputs: (string | undefined)[], outputs: (string | undefined)[]): void {
  for (const output of outputs) {
    if (output === undefined || !existsSync(output) || !statSync(output).isFile()) continue;
    if (inputs.includes(output) || /\.(jsonl?|csv|tsv|xml|eval|ya?ml|db)$/i.test(output)) {
      throw usageError(`${output} looks like one of your inputs, and a report would replace it. Name another file.`);
    }
  }
}
