import { RUNGS } from "../../api/common.js";
import { DEFAULT_K } from "../../policy/policy.js";
import type { Fields } from "../../policy/schema-values.js";
import { count, duration, name, text, webAddress, word } from "../../policy/schema-values.js";
import { MAX_K, MAX_TIMEOUT_MS } from "./suite.js";

const label = name();

export const SUITE_KEYS = {
  name: { value: label, description: "The suite's name in the results." },
  agent: { required: "{ command: python3 agent.py }", description: "What is tested." },
  tools: { value: text(), required: "tools.mjs", description: "A JavaScript module that exports the tools." },
  k: { value: count(1, MAX_K), fallback: DEFAULT_K, description: "Trials of each task." },
  timeout: { value: duration(1, MAX_TIMEOUT_MS), fallback: "5m", description: "For one trial." },
  rung: { value: word(RUNGS.slice(1)), fallback: "autonomous", description: "The rung that is tried for." },
  state: { description: "What every trial starts from." },
  tasks: { list: true, required: "[{ name: ..., input: ..., checks: ... }]", description: "What the agent is asked." },
} satisfies Fields;

export const AGENT_KEYS = {
  name: { value: label, description: "The agent in the policy." },
  command: { value: text(), description: "A shell line." },
  url: { value: webAddress(), description: "An endpoint that takes a POST." },
  token_env: { value: label, description: "The variable that holds the endpoint's bearer token." },
  module: { value: text(), description: "A JavaScript module whose default export is the agent." },
  version: { value: label, description: "Names the model, prompt and tools." },
  model: { value: label, description: "The model, for the results." },
  provider: { value: label, description: "Who serves the model, for the results." },
  prompt: { value: label, description: "A label of the prompt, for the results." },
} satisfies Fields;

export const TASK_KEYS = {
  name: { value: label, required: "small-refund", description: "The task's name in the results." },
  input: { required: "Please refund order A1", description: "Text, or any JSON." },
  variations: { description: "Further inputs, which trials take in turn." },
  state: { description: "Laid over the suite's state." },
  context: { description: "Given to the gate and the tools with each call." },
  severity: { value: label, description: "A label by which the board groups tasks." },
  expects: { value: label, list: true, description: "The tools that a right answer calls." },
  reviewer: { value: word(["approve", "reject"]), fallback: "reject", description: "The answer to every hold." },
  checks: { required: "{ refunded: size(state.refunds) == 1 }", description: "Conditions, by name." },
  faults: { list: true, description: "Further cases of the task, each with one fault." },
} satisfies Fields;

export const FAULT_KEYS = {
  down: { value: label, description: "A tool that fails without acting." },
  stale: { value: label, description: "A tool after whose first answer the state changes." },
  deny: { value: label, description: "A tool whose calls the gate denies." },
  interrupt: { value: label, description: "A tool after whose first act the agent is cut off and started again." },
  times: { value: count(1, 100), description: "How many calls are down or denied." },
  state: { description: "For stale: what changes." },
  name: { value: label, description: "The case's name, after its task's." },
  expects: { value: label, list: true, description: "In place of the task's expects." },
  checks: { description: "In place of the task's checks." },
} satisfies Fields;
