import { refusal } from "../faults.js";
import { type Detected, detect } from "./detect.js";
import { READERS } from "./formats.js";
import { MAX_TRIALS } from "./limits.js";
import { tooManyTrials, unreadable } from "./refusals.js";
import { refuseCopies, TrialRegister } from "./repeats.js";
import { checkUnchanged, openSource, type Source } from "./source.js";
import { TraceIndex } from "./trace-index.js";
import type { ResultsFile, Trial } from "./trial.js";

/** Hands over each trial as it is read. Files of traces are read first, so that their calls can join the trials. */
export async function readResults(
  paths: string[],
  onTrial: (trial: Trial, file: string) => void,
  options: { onProgress?: (done: number, total: number) => void; maxTrials?: number } = {},
): Promise<ResultsFile[]> {
  const inputs = await inputsAt(paths);
  const traceInputs = inputs.filter(({ format }) => format === "traces");
  const trialInputs = inputs.filter(({ format }) => format !== "traces");
  if (traceInputs[0] && trialInputs.length === 0) {
    const fix = "Give it together with results whose trials carry a trace_id.";
    throw refusal([
      { file: traceInputs[0].source.file, message: "The file holds traces, which have no outcomes", fix },
    ]);
  }

  const total = inputs.reduce((sum, { source }) => sum + source.size, 0);
  const register = new TrialRegister();
  const traces = new TraceIndex();
  const { maxTrials = MAX_TRIALS } = options;
  let [before, count] = [0, 0];
  for (const { source, format, at, result } of [...traceInputs, ...trialInputs]) {
    const { file } = source;
    const ran = new Set<string>();
    await READERS[format](
      source,
      {
        trial(draft, where) {
          if (++count > maxTrials) throw tooManyTrials(file, maxTrials);
          result.trials++;
          ran.add(draft.task);
          onTrial(traces.join(register.admit(draft, { file, where }), file), file);
        },
        span: (span) => traces.add(span, file),
        planned(tasks, repeats) {
          result.unrun_tasks = tasks.filter((task) => !ran.has(task));
          const planned = tasks.length * repeats;
          if (result.trials < planned)
            result.warnings.push(`The file holds ${result.trials} of the ${planned} trials that the run planned.`);
        },
        warn: (sentence) => result.warnings.push(sentence),
        progress: (done) => options.onProgress?.(before + done, total),
      },
      at,
    );
    await checkUnchanged(source);
    if (result.trials === 0 && format !== "traces") throw unreadable({ file }, "The file holds no trials");
    before += source.size;
  }
  return inputs.map(({ result }) => ({
    ...result,
    warnings: [...result.warnings, ...register.warningsOn(result.file), ...traces.warningsOn(result.file)],
  }));
}

async function inputsAt(paths: string[]): Promise<(Detected & { source: Source; result: ResultsFile })[]> {
  const sources: Source[] = [];
  for (const path of paths) sources.push(await openSource(path));
  refuseCopies(sources);
  const inputs = [];
  for (const source of sources) {
    const { format, at } = await detect(source);
    const { file, sha256 } = source;
    inputs.push({ source, format, at, result: { file, format, sha256, trials: 0, unrun_tasks: [], warnings: [] } });
  }
  return inputs;
}
