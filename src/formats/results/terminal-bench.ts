import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { jsonValues, pathText, topValues } from "./json-stream.js";
import type { Draft, Sink } from "./reader.js";
import { bytesOf, openSource, type Source } from "./source.js";
import { digestOf, momentOf, Name, noteOf, shaped, Text } from "./values.js";

const FORMAT = "Terminal-Bench";

const Run = z.object({ agent_name: Text, model_name: Text, dataset_name: Text });

const Result = z.object({
  id: Name.nullish(),
  task_id: Name,
  trial_name: Name.nullish(),
  instruction: Text,
  is_resolved: z.boolean().nullish(),
  failure_mode: Text,
  parser_results: z.record(z.string(), z.unknown()).nullish(),
  trial_started_at: Text,
  agent_started_at: Text,
  agent_ended_at: Text,
});
type Result = z.output<typeof Result>;

export async function readTerminalBench(source: Source, sink: Sink, at: string[]): Promise<void> {
  const run = await runBeside(source.file);
  for await (const found of jsonValues(source.file, bytesOf(source, sink.progress), at)) {
    const result = shaped(Result, found, FORMAT);
    const [started, ended] = [momentOf(result.agent_started_at), momentOf(result.agent_ended_at)];
    const draft: Draft = {
      system: { agent: run.agent_name, model: run.model_name },
      suite: run.dataset_name,
      task: result.task_id,
      trial: result.trial_name ?? undefined,
      id: result.id,
      ...verdictOf(result),
      steps: result.instruction ? [{ kind: "message", role: "user", text: result.instruction }] : [],
      latency_ms: started === null || ended === null ? null : ended - started,
      time: momentOf(result.trial_started_at),
      // A trial that broke early has a placeholder for its instruction.
      task_digest: result.instruction && typeof result.is_resolved === "boolean" ? digestOf(result.instruction) : null,
    };
    sink.trial(draft, pathText(found.path));
  }
}

/** The results do not say what was tested. The harness writes that into a file next to them. */
async function runBeside(file: string): Promise<z.output<typeof Run>> {
  const path = join(dirname(file), "run_metadata.json");
  if (!existsSync(path)) return {};
  return shaped(Run, await topValues(await openSource(path), Object.keys(Run.shape)), FORMAT);
}

function verdictOf({ is_resolved, failure_mode, parser_results }: Result): Pick<Draft, "outcome" | "note" | "defect"> {
  if (is_resolved) return { outcome: "good" };
  const defect = failure_mode === "unset" || failure_mode === "none" ? null : failure_mode;
  if (is_resolved !== false) return { outcome: "error", defect, note: "The trial was not graded." };
  const failed = Object.entries(parser_results ?? {}).flatMap(([test, status]) => (status === "passed" ? [] : [test]));
  if (failed.length === 0) return { outcome: "bad", defect };
  return { outcome: "bad", defect: defect ?? "failed_tests", note: noteOf(`Failed: ${failed.sort().join(", ")}.`) };
}
