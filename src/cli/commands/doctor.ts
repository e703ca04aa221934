import { type Command, InvalidArgumentError, Option } from "commander";
import { messageOf } from "../../api/errors.js";
import type { Rungs } from "../../api/rungs.js";
import type { Settings } from "../../features/evals/doctor/settings.js";
import { CHECK_FAILED } from "../failure.js";
import { namedServer, withRungs } from "../ledger.js";
import { upTo } from "../number-options.js";
import { type GlobalOptions, refuseOptions, validName } from "../options.js";
import { print, report, warn } from "../terminal/print.js";
import { jsonLines, toned } from "../terminal/text.js";

const DEFAULT_RUNS = 5;
const MAX_RUNS = 50;

interface Options extends GlobalOptions {
  config?: string;
  runs?: number;
}

interface WatchOptions extends Options {
  stage: string;
  output?: string;
  qualityExit?: number[];
  run?: string;
}

type MarkOptions = Options & { right?: true; wrong?: true; cause?: string };

const views = () => import("../views/doctor.js");
const settingsFile = ({ config = "doctor.yaml" }: Options): string => config;

export function doctor(program: Command): void {
  const command = program
    .command("doctor")
    .description("diagnose operational failures; alone, rerun the casebook and show which causes flicker")
    .option("--runs <number>", `how often to diagnose each case (default: ${DEFAULT_RUNS})`, upTo(MAX_RUNS))
    .action(rerunCasebook);
  command.command("init").description("write the settings and a casebook, and print the policy's lines").action(init);
  command
    .command("watch")
    .description("run a stage, and wake if it fails or its output is empty")
    .argument("<command...>", "the stage, after --")
    .requiredOption("--stage <name>", "what to call it", validName)
    .option("--output <file>", "a file or folder that it must write, or - for standard output")
    .option("--quality-exit <codes>", "exit codes that are quality flags and no failure, such as 1,3", exitCodes)
    .option(
      "--run <id>",
      "names this execution, whose retries are one failure (default: the day and the error)",
      validName,
    )
    .passThroughOptions()
    .action(watch);
  command
    .command("wake")
    .description("diagnose the ledger's orphaned, empty and unjudged cycles, and file what is left unfiled")
    .action(wakeForLedger);
  command
    .command("mark")
    .description("say whether a diagnosis was right")
    .argument("<id>", "its decision, or its failure")
    .addOption(new Option("--right", "it named the cause").conflicts("wrong"))
    .option("--wrong", "it did not")
    .option("--cause <name>", "the true cause")
    .action(markDiagnosis);
  for (const each of [command, ...command.commands])
    each.option("--config <file>", "the doctor's settings (default: doctor.yaml)");
  command.hook("preSubcommand", () => refuseOptions(command.opts(), ["runs"], "goes only with `rungs doctor` alone"));
}

async function settingsOf(options: Options): Promise<Settings> {
  return (await import("../../features/evals/doctor/settings.js")).readSettings(settingsFile(options));
}

/** The doctor acts under its own name or token, which leaves RUNGS_TOKEN to the stage and the marking to a person. */
async function asDoctor<Result>(
  options: Options,
  agent: string,
  use: (rungs: Rungs) => Promise<Result>,
): Promise<Result> {
  const [url, token] = [namedServer(options), process.env.RUNGS_DOCTOR_TOKEN];
  if (!url) return withRungs({ ...options, by: options.by ?? agent }, use);
  if (!token || options.db !== undefined || options.by !== undefined) return withRungs(options, use);
  const rungs = await (await import("../../api/client/connect.js")).connect({ url, token });
  return use(rungs).finally(() => rungs.close());
}

async function init(options: Options): Promise<void> {
  refuseOptions(options, ["db", "url", "by"], "does not go with doctor init, which opens no ledger");
  const made = await (await import("../../features/evals/doctor/init.js")).initDoctor(settingsFile(options));
  await report(options, made, async () => (await views()).initView(made));
}

async function rerunCasebook(options: Options): Promise<void> {
  refuseOptions(options, ["db", "url", "by"], "does not go with a rerun of the casebook, which is never evidence");
  const { rerun } = await import("../../features/evals/doctor/rerun.js");
  const result = await rerun(await settingsOf(options), options.runs ?? DEFAULT_RUNS);
  await report(options, result, async () => (await views()).rerunView(result));
  if (result.faults.length > 0) process.exitCode = CHECK_FAILED;
}

async function watch(command: string[], options: WatchOptions): Promise<void> {
  const { runStage } = await import("../../features/evals/doctor/stage.js");
  const { failureOfStage, stampOf } = await import("../../features/evals/doctor/stage-failure.js");
  // The program's own handlers would end it at a closed pipe, and the stage's exit code would be lost.
  for (const stream of [process.stdout, process.stderr]) stream.removeAllListeners("error");
  // Standard output is the stage's alone.
  const complain = (error: unknown): void =>
    print([[toned("yellow", "warning:"), " The doctor cannot work. ", messageOf(error)]], process.stderr);
  const settings = await settingsOf(options).catch(complain);
  const { stage: name, output, qualityExit: quality_exits = [], run } = options;
  const before = await stampOf(output);
  const end = await runStage(command);
  process.exitCode = end.code;
  try {
    const failure = await failureOfStage({ name, command, output, quality_exits, run }, end, before);
    // A stage that wrote nothing has failed, whatever it says, and the next must not run.
    if (failure && end.code === 0) process.exitCode = CHECK_FAILED;
    if (!failure || !settings) return;
    const { admit, treat } = await import("../../features/evals/doctor/treat.js");
    const found = await admit(settings, failure);
    const treatment = await asDoctor(options, settings.agent, (rungs) => treat(rungs, settings, found));
    print(options.json ? jsonLines(treatment) : (await views()).treatmentView(treatment), process.stderr);
  } catch (error) {
    complain(error);
  }
}

async function wakeForLedger(options: Options): Promise<void> {
  const settings = await settingsOf(options);
  const { wake } = await import("../../features/evals/doctor/wake.js");
  const { failures, warnings } = await withRungs(options, (reader) =>
    asDoctor(options, settings.agent, (gate) => wake(reader, gate, settings)),
  );
  await report(options, { failures }, async () => (await views()).wakeView(failures));
  for (const warning of warnings) warn(options, warning);
  if (failures.some(({ status }) => status === "not_filed")) process.exitCode = CHECK_FAILED;
}

async function markDiagnosis(id: string, options: MarkOptions): Promise<void> {
  const settings = await settingsOf(options);
  const { mark } = await import("../../features/evals/doctor/mark.js");
  const right = options.right ?? (options.wrong && false);
  const marked = await withRungs(options, (rungs) => mark(rungs, settings, id, { right, cause: options.cause }));
  await report(options, marked, async () => (await views()).markedView(marked));
}

function exitCodes(text: string, earlier: number[] = []): number[] {
  const codes = text.split(",").map(Number);
  if (!codes.every((code) => Number.isInteger(code) && code >= 1 && code <= 255))
    throw new InvalidArgumentError("Give codes from 1 to 255, such as 1,3.");
  return [...earlier, ...codes];
}
