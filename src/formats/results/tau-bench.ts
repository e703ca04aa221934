import * as z from "zod";
import { jsonValues, pathText } from "./json-stream.js";
import type { Draft, Sink } from "./reader.js";
import { bytesOf, type Source } from "./source.js";
import { ChatMessage, contentText, Transcript } from "./transcript.js";
import {
  Anything,
  argsOf,
  digestOf,
  isFullReward,
  listOf,
  Name,
  noteOf,
  promptDigest,
  shaped,
  Text,
} from "./values.js";

const Task = z.object({
  user_id: Anything,
  instruction: Anything,
  actions: listOf(z.object({ name: z.string(), kwargs: Anything, arguments: Anything })),
  outputs: Anything,
});

const Run = z.object({
  task_id: Name,
  trial: Name.nullish(),
  reward: z.number().nullish(),
  traj: listOf(ChatMessage),
  info: z
    .object({
      task: Task.nullish(),
      error: Text,
      reward_info: z.object({ info: z.object({ r_outputs: Anything, r_actions: Anything }).nullish() }).nullish(),
    })
    .nullish(),
});
type Run = z.output<typeof Run>;

export async function readTauBench(source: Source, sink: Sink): Promise<void> {
  const prompt = await promptOf(source);
  for await (const found of jsonValues(source.file, bytesOf(source, sink.progress), ["*"])) {
    sink.trial(draftOf(shaped(Run, found, "τ-bench"), prompt), pathText(found.path));
  }
}

/** One for the whole file: a run that crashed has no transcript, and must still pool with the others. */
async function promptOf(source: Source): Promise<string | null> {
  for await (const found of jsonValues(source.file, bytesOf(source), ["*"])) {
    const [first] = shaped(Run, found, "τ-bench").traj;
    if (first) return first.role === "system" ? promptDigest(contentText(first.content)) : null;
  }
  return null;
}

function draftOf(run: Run, prompt: string | null): Draft {
  const transcript = new Transcript();
  for (const message of run.traj) transcript.add(message);
  const task = run.info?.task;
  const actions = (task?.actions ?? []).filter(({ name }) => name !== "respond");
  const expected = actions.map((action) => ({ tool: action.name, args: argsOf(action.kwargs ?? action.arguments) }));
  // The format has no id, but providers draw call ids at random.
  const callIds = run.traj.flatMap(({ tool_calls }) => tool_calls.flatMap(({ id }) => id ?? []));
  return {
    system: { prompt },
    task: run.task_id,
    trial: run.trial ?? undefined,
    id: callIds.length > 0 ? digestOf([run.task_id, run.trial, run.reward, callIds, run.traj.at(-1)?.content]) : null,
    ...verdictOf(run),
    expected,
    steps: transcript.steps,
    records_calls: run.traj.length > 0,
    task_digest: task && digestOf([task.user_id, task.instruction]),
    scoring_digest: task && digestOf([expected, task.outputs]),
  };
}

function verdictOf({ reward, info }: Run): Pick<Draft, "outcome" | "note" | "defect"> {
  if (typeof info?.error === "string") return { outcome: "error", note: noteOf(info.error) };
  if (typeof reward !== "number") return { outcome: "error", note: "The run has no reward." };
  if (isFullReward(reward)) return { outcome: "good" };
  if (info?.reward_info === null) {
    return { outcome: "bad", defect: "max_steps", note: "The conversation did not end within the step limit." };
  }
  const { r_outputs, r_actions } = info?.reward_info?.info ?? {};
  if (r_outputs === 0)
    return { outcome: "bad", defect: "missing_output", note: "The user was not told a required fact." };
  if (r_actions !== 0 && r_outputs !== 1) return { outcome: "bad" };
  return { outcome: "bad", defect: "wrong_state", note: "The database did not end as the reference leaves it." };
}
