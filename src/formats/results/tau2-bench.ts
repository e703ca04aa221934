import * as z from "zod";
import { jsonValues, pathText } from "./json-stream.js";
import type { Draft, Sink } from "./reader.js";
import { bytesOf, type Source } from "./source.js";
import { ChatMessage, Transcript } from "./transcript.js";
import {
  Anything,
  argsOf,
  digestOf,
  isFullReward,
  listOf,
  millisecondsOf,
  momentOf,
  Name,
  setupDigest,
  shaped,
  Text,
} from "./values.js";

const FORMAT = "τ²-bench";

const Info = z.object({
  num_trials: z.number().nullish(),
  agent_info: z.object({ implementation: Text, llm: Text, llm_args: Anything }).nullish(),
  environment_info: z.object({ domain_name: Text, policy: Text }).nullish(),
});
type Info = z.output<typeof Info>;

const Action = z.looseObject({ name: z.string(), requestor: Text, arguments: Anything, compare_args: Anything });
const Task = z.object({
  id: Name,
  user_scenario: Anything,
  ticket: Anything,
  initial_state: Anything,
  evaluation_criteria: z.looseObject({ actions: listOf(Action) }).nullish(),
});
type Reference = Pick<Draft, "expected" | "task_digest" | "scoring_digest">;

const Said = ChatMessage.extend({ id: Name.nullish().catch(null), requestor: Text });
const Simulation = z.object({
  id: Name.nullish(),
  task_id: Name,
  trial: Name.nullish(),
  start_time: Text,
  duration: z.number().nullish(),
  termination_reason: Text,
  reward_info: z
    .object({ reward: z.number().nullish(), reward_breakdown: z.record(z.string(), z.number().nullable()).nullish() })
    .nullish(),
  messages: listOf(Said.extend({ tool_messages: listOf(Said) })),
});
type Simulation = z.output<typeof Simulation>;

/** Endings that say nothing of the agent, whatever reward the file gives them. */
const BREAKDOWNS = new Set(["infrastructure_error", "unexpected_error", "user_error", "timeout", "task_timeout"]);
const CHECKS = new Map([
  ["DB", { defect: "wrong_state", note: "The database did not end as the reference leaves it." }],
  ["COMMUNICATE", { defect: "missing_output", note: "The user was not told a required fact." }],
]);

export async function readTau2Bench(source: Source, sink: Sink, at: string[]): Promise<void> {
  const { info, tasks } = await headerOf(source);
  const { agent_info: agent, environment_info: domain } = info;
  const system = { model: agent?.llm, prompt: setupDigest([agent?.implementation, domain?.policy], agent?.llm_args) };
  for await (const found of jsonValues(source.file, bytesOf(source, sink.progress), at)) {
    const simulation = shaped(Simulation, found, FORMAT);
    const draft: Draft = {
      system,
      suite: domain?.domain_name,
      task: simulation.task_id,
      trial: simulation.trial ?? undefined,
      id: simulation.id,
      ...verdictOf(simulation),
      ...tasks.get(simulation.task_id),
      steps: stepsOf(simulation),
      records_calls: simulation.messages.length > 0,
      latency_ms: millisecondsOf(simulation.duration),
      time: momentOf(simulation.start_time),
    };
    sink.trial(draft, pathText(found.path));
  }
  sink.planned([...tasks.keys()], info.num_trials ?? 0);
}

/** A reading of its own, since a tool that sorts keys puts the tasks after the simulations. */
async function headerOf(source: Source): Promise<{ info: Info; tasks: Map<string, Reference> }> {
  let info: Info | null = null;
  const tasks = new Map<string, Reference>();
  for await (const found of jsonValues(source.file, bytesOf(source), ["info", "tasks.*", "simulations.*"])) {
    if (found.path[0] === "info") info = shaped(Info, found, FORMAT);
    else if (found.path[0] === "tasks") {
      const task = shaped(Task, found, FORMAT);
      tasks.set(task.id, referenceOf(task));
    } else if (info && tasks.size > 0) break;
  }
  return { info: info ?? {}, tasks };
}

function referenceOf({ user_scenario, ticket, initial_state, evaluation_criteria }: z.output<typeof Task>): Reference {
  const actions = (evaluation_criteria?.actions ?? []).filter(({ requestor }) => requestor !== "user");
  return {
    // With `compare_args`, some of the arguments are only an example.
    expected: actions.map((action) => ({
      tool: action.name,
      args: action.compare_args ? null : argsOf(action.arguments),
    })),
    task_digest: digestOf([user_scenario, ticket, initial_state]),
    scoring_digest: digestOf(evaluation_criteria),
  };
}

/** The simulated user has tools too. Its calls are not the agent's. */
function stepsOf({ messages }: Simulation): Draft["steps"] {
  const transcript = new Transcript();
  for (const message of messages.flatMap((one) => (one.tool_messages.length > 0 ? one.tool_messages : [one]))) {
    if (message.requestor === "user") continue;
    const tool_calls = message.role === "user" ? [] : message.tool_calls;
    transcript.add({ ...message, tool_calls, tool_call_id: message.id });
  }
  return transcript.steps;
}

function verdictOf({
  termination_reason: ending,
  reward_info,
}: Simulation): Pick<Draft, "outcome" | "note" | "defect"> {
  const ended = { defect: ending, note: `The simulation ended with ${ending}.` };
  if (BREAKDOWNS.has(ending ?? "")) return { outcome: "error", ...ended };
  if (typeof reward_info?.reward !== "number") return { outcome: "error", note: "The simulation has no reward." };
  if (isFullReward(reward_info.reward)) return { outcome: "good" };
  if (ending && !ending.endsWith("_stop")) return { outcome: "bad", ...ended };
  const failed = Object.entries(reward_info.reward_breakdown ?? {}).flatMap(([check, reward]) =>
    isFullReward(reward ?? 1) ? [] : [check],
  );
  const check = [...CHECKS.keys()].find((known) => failed.includes(known)) ?? failed.sort()[0];
  if (check === undefined) return { outcome: "bad" };
  return {
    outcome: "bad",
    ...(CHECKS.get(check) ?? { defect: check.toLowerCase(), note: `The ${check} check failed.` }),
  };
}
