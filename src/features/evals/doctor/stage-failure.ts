import { readdir, readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
import type { Failure } from "./failure.js";
import type { StageEnd } from "./stage.js";

export interface Stage {
  name: string;
  command: readonly string[];
  /** A file or folder that it must write, or `-` for standard output. */
  output?: string;
  /** Exit codes that report on the work's quality. */
  quality_exits: readonly number[];
  /** Names this execution of the pipeline. */
  run?: string;
}

const NOTHING = /^\s*(?:(?:\[\s*\]|\{\s*\}|null)\s*)?$/;
const SMALL_BYTES = 4096;

/** Changes whenever the output is written. Null when there is none. */
export async function stampOf(output: string | undefined): Promise<bigint | null> {
  if (output === undefined || output === "-") return null;
  return (await stat(output, { bigint: true }).catch(() => null))?.ctimeNs ?? null;
}

/** Null when there is nothing to wake for. `before` is the output's stamp from before the stage ran. */
export async function failureOfStage(stage: Stage, end: StageEnd, before: bigint | null): Promise<Failure | null> {
  if (end.interrupted || isQualityFlag(stage, end)) return null;
  const lack = end.code === 0 ? await lackOfOutput(stage.output, end, before) : null;
  if (end.code === 0 && lack === null) return null;
  return {
    kind: lack ? "empty_output" : "exit",
    stage: stage.name,
    summary: `The stage ${stage.name} ${end.how}${lack ? `, but ${lack}` : ""}.`,
    occasion: stage.run ?? `${new Date().toISOString().slice(0, 10)} ${end.code} ${signatureOf(end)}`,
    logs: { command: stage.command.join(" "), stdout: end.stdout, stderr: end.stderr },
  };
}

/** `rungs eval` exits 1 for a blocked cycle, but also when it cannot reach its ledger, and then it says so. */
function isQualityFlag({ command, quality_exits }: Stage, { code, stderr }: StageEnd): boolean {
  if (quality_exits.includes(code)) return true;
  const words = command.filter((word, at) => !word.startsWith("-") && !/^--(db|url|by)$/.test(command[at - 1] ?? ""));
  const isEval = words.some((word, at) => /^rungs(\.js|@.+)?$/.test(basename(word)) && words[at + 1] === "eval");
  return isEval && code === 1 && !/^(error:|npm (error|ERR!) code E)/m.test(stderr);
}

async function lackOfOutput(output: string | undefined, end: StageEnd, before: bigint | null): Promise<string | null> {
  if (output === undefined) return null;
  if (output === "-") return NOTHING.test(end.stdout) ? "it printed nothing" : null;
  const found = await stat(output, { bigint: true }).catch(() => null);
  if (!found) return `${output} does not exist`;
  if (found.isDirectory()) return (await readdir(output)).length === 0 ? `${output} is empty` : null;
  if (!found.isFile()) return null;
  if (found.size <= SMALL_BYTES && NOTHING.test(await readFile(output, "utf8"))) return `${output} is empty`;
  return found.ctimeNs === before ? `${output} is left from an earlier run` : null;
}

/** The last words of a stage, less the times, counts and ids that differ from one retry to the next. */
function signatureOf({ stdout, stderr }: StageEnd): string {
  const lines = (stderr.trim() || stdout.trim()).split("\n").slice(-20);
  const steady = (word: string): string => (/\d/.test(word) && !/^[45]\d\d$/.test(word) ? "#" : word);
  return lines.join("\n").replace(/[\w.:-]+/g, steady);
}
