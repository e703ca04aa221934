import { randomBytes } from "node:crypto";
import { messageOf } from "../../api/errors.js";
import { formatDuration } from "../../policy/duration.js";
import { type AgentRequest, askAgent } from "./agents.js";
import type { LoadedSuite } from "./load.js";
import { type Open, openSandbox, type Rules } from "./sandbox.js";
import { errored, type Score, score } from "./score.js";
import { inputOf, type Task } from "./suite.js";
import { serveTools } from "./tool-server.js";
import { startTools } from "./tools.js";
import { Interruption, type Step, type Story, World } from "./world.js";

export interface Setting {
  suite: LoadedSuite;
  rules: Rules;
  open: Open;
  timeout_ms: number;
}

export interface FinishedTrial extends Score {
  task: Task;
  trial: number;
  trace_id: string;
  time: string;
  latency_ms: number;
  steps: Step[];
}

/** Null if `stop` cut it short. Whatever else goes wrong makes it an `error` trial. */
export async function runTrial(
  { suite, rules, open, timeout_ms }: Setting,
  task: Task,
  trial: number,
  stop: AbortSignal,
): Promise<FinishedTrial | null> {
  const input = inputOf(task, trial);
  const story: Story = { state: task.state, steps: [{ role: "user", text: input }], strikes: 0 };
  const trace_id = randomBytes(16).toString("hex");
  const time = new Date().toISOString();
  // The gate comes first and apart: a failure to open it is no fault of the agent's, and ends the run.
  const rungs = await openSandbox(open, rules, suite.rung);
  const deadline = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const signal = AbortSignal.any([stop, deadline.signal]);
  let startedAt = performance.now();
  const finished = (result: Score): FinishedTrial => {
    const latency_ms = Math.round(performance.now() - startedAt);
    return { ...result, task, trial, trace_id, time, latency_ms, steps: story.steps };
  };

  try {
    const tools = await startTools(suite, signal);
    try {
      const world = new World({ task, agent: rules.agent.name, rungs, tools, story, signal });
      const traceparent = `00-${trace_id}-${randomBytes(8).toString("hex")}-01`;
      const start = (): Promise<string> =>
        startAgent(suite, { input, tools: tools.names, trial, conversation: trace_id, traceparent }, world, signal);
      startedAt = performance.now();
      timer = setTimeout(() => deadline.abort(), timeout_ms);
      const reply = await start().catch((error: unknown) => {
        if (!(error instanceof Interruption)) throw error;
        story.steps.push({ role: "system", text: `${error.message} It starts again.` }, { role: "user", text: input });
        return start();
      });
      if (reply.trim() !== "") story.steps.push({ role: "assistant", text: reply.trim() });
      return finished(score(task, story));
    } finally {
      await tools.close();
    }
  } catch (error) {
    if (stop.aborted) return null;
    const timedOut = `The trial timed out after ${formatDuration(timeout_ms)}.`;
    return finished(errored(deadline.signal.aborted ? timedOut : messageOf(error)));
  } finally {
    clearTimeout(timer);
    await rungs.close();
  }
}

/** Each start has a URL of its own, so that an endpoint which was cut off cannot go on calling. */
async function startAgent(
  suite: LoadedSuite,
  request: Omit<AgentRequest, "tools_url">,
  world: World,
  signal: AbortSignal,
): Promise<string> {
  const cut = new AbortController();
  const server = await serveTools((call) => world.answer(call), cut);
  try {
    return await askAgent(suite, { ...request, tools_url: server.url }, AbortSignal.any([signal, cut.signal]));
  } finally {
    await server.close();
    // Why the agent was ended says more than how it took that.
    cut.signal.throwIfAborted();
  }
}
