// Small files in each format's shape, written for these tests.
import { zip } from "./files.js";

export const tauRun = (task_id, trial, reward, more = {}) => ({
  task_id,
  trial,
  reward,
  info: { task: { instruction: "Get a refund.", actions: [{ name: "refund", kwargs: { amount: 20 } }] } },
  traj: [
    { role: "system", content: "Follow the rules." },
    { role: "assistant", tool_calls: [{ id: `c-${trial}`, function: { name: "refund", arguments: '{"amount":20}' } }] },
    { role: "tool", tool_call_id: `c-${trial}`, content: "done" },
  ],
  ...more,
});

export const simulation = (trial, reward, more = {}) => ({
  id: `sim-${trial}`,
  task_id: "7",
  trial,
  start_time: "2026-01-02T03:04:05.5",
  duration: 1.25,
  termination_reason: "user_stop",
  reward_info: { reward, reward_breakdown: { DB: reward, COMMUNICATE: 1 } },
  messages: [
    { role: "assistant", content: null, tool_calls: [{ id: "a", name: "refund", arguments: { amount: 20 } }] },
    { role: "tool", id: "a", requestor: "assistant", content: "done" },
    { role: "user", content: null, tool_calls: [{ id: "b", name: "reboot_phone", arguments: {}, requestor: "user" }] },
    { role: "tool", id: "b", requestor: "user", content: "rebooted" },
  ],
  ...more,
});

export const tau2 = (simulations, agent = {}) => ({
  info: {
    num_trials: simulations.length,
    agent_info: { implementation: "llm_agent", llm: "model-a", llm_args: { temperature: 0 }, ...agent },
    environment_info: { domain_name: "telecom", policy: "Follow the rules." },
  },
  tasks: [
    {
      id: "7",
      user_scenario: { instructions: "Get a refund." },
      evaluation_criteria: {
        actions: [
          { requestor: "assistant", name: "refund", arguments: { amount: 20 }, compare_args: null },
          { requestor: "user", name: "reboot_phone", arguments: {} },
          { requestor: "assistant", name: "hand_over", arguments: { summary: "Any words." }, compare_args: [] },
        ],
      },
    },
  ],
  simulations,
});

export const inspectHeader = (run = {}, more = {}) => ({
  version: 2,
  status: "success",
  eval: { run_id: "run-1", task: "refunds", model: "vendor/model-a", created: "2026-01-02T03:04:05+01:00", ...run },
  plan: { steps: [{ solver: "generate", params: {} }], config: {} },
  results: { scores: [{ scorer: "match" }] },
  ...more,
});

export const sample = (epoch, value, more = {}) => ({
  id: 1,
  epoch,
  input: "Refund me.",
  target: "done",
  messages: [{ role: "user", content: "Refund me." }],
  scores: { match: { value } },
  total_time: 2,
  ...more,
});

export const inspectJson = (samples, header = inspectHeader()) => ({ ...header, samples });

export const inspectEval = (samples, method?) =>
  zip(
    [...samples.map((one) => [`samples/${one.id}_epoch_${one.epoch}.json`, one]), ["header.json", inspectHeader()]],
    method,
  );

export const promptfooResult = (success, more = {}) => ({
  provider: { id: "vendor:model-a", label: "" },
  prompt: { raw: "Help with order 7", label: "Help with order {{order}}" },
  promptIdx: 0,
  vars: { order: 7 },
  testCase: { vars: { order: 7 }, assert: [{ type: "contains", value: "refund" }] },
  response: { output: "Here is your refund." },
  success,
  latencyMs: 40,
  gradingResult: { reason: "No refund.", componentResults: [{ pass: success, assertion: { type: "contains" } }] },
  ...more,
});

export const promptfoo = (results, summary = {}) => ({
  evalId: "eval-1",
  results: {
    version: 3,
    timestamp: "2026-01-02T03:04:05.000Z",
    results: results.map((result, testIdx) => ({ id: `result-${testIdx}`, testIdx, ...result })),
    ...summary,
  },
});

export const terminalBench = (run, ...resolved) => ({
  id: run,
  results: resolved.map((is_resolved, place) => ({
    id: `${run}-${place}`,
    task_id: "fix-git",
    trial_name: `fix-git.${place + 1}-of-${resolved.length}.${run}`,
    instruction: "Find the lost commit.",
    is_resolved,
    failure_mode: is_resolved === null ? "test_timeout" : "unset",
    parser_results: is_resolved === null ? null : { test_log: is_resolved ? "passed" : "failed" },
    agent_started_at: "2026-01-02T03:04:05+00:00",
    agent_ended_at: "2026-01-02T03:04:08+00:00",
  })),
});

export const junit = (body, attributes = "") =>
  `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n<testsuite name="evals" ${attributes}>\n${body}\n</testsuite>\n</testsuites>\n`;

export const TRACE = "0af7651916cd43dd8448eb211c80319c";

export const otlpSpan = (spanId, attributes, more = {}) => ({
  traceId: TRACE,
  spanId,
  name: "span",
  startTimeUnixNano: "1000",
  attributes: Object.entries(attributes).map(([key, value]) => ({
    key,
    value: typeof value === "string" ? { stringValue: value } : value,
  })),
  ...more,
});

export const toolSpan = (spanId, args, more = {}) =>
  otlpSpan(
    spanId,
    {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": "refund",
      ...(args && { "gen_ai.tool.call.arguments": JSON.stringify(args) }),
    },
    more,
  );

export const otlp = (...spans) => ({ resourceSpans: [{ resource: {}, scopeSpans: [{ spans }] }] });
