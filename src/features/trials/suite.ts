import type { Json, JsonObject, Rung } from "../../api/common.js";
import { isJsonObject } from "../../api/json.js";

export const MAX_K = 1000;
export const MAX_TIMEOUT_MS = 86_400_000;

export interface Suite {
  name: string;
  agent: AgentUnderTest;
  /** Paths are as the file gives them, relative to its folder. */
  tools: string;
  k: number;
  timeout_ms: number;
  /** Each action is raised to this rung, or to its ceiling if that is lower. */
  rung: Rung;
  /** A task's fault cases follow it, each as a task of its own. */
  tasks: Task[];
}

export interface AgentUnderTest {
  name: string | null;
  kind: "command" | "url" | "module";
  target: string;
  /** For a `url`: the variable that holds its bearer token. */
  token_env: string | null;
  version: string | null;
  model: string | null;
  provider: string | null;
  prompt: string | null;
}

export interface Task {
  name: string;
  /** The input, then its variations. */
  inputs: Json[];
  state: JsonObject;
  context: JsonObject;
  severity: string | null;
  expects: string[];
  reviewer: "approve" | "reject";
  checks: { name: string; expr: string }[];
  fault: InjectedFault | null;
}

export interface InjectedFault {
  /** The name of the task that this is a case of. */
  of: string;
  kind: "down" | "stale" | "deny" | "interrupt";
  tool: string;
  /** How many calls it strikes. Null for all. */
  times: number | null;
  /** For `stale`: what changes once the tool has answered. */
  state: JsonObject;
}

/** Trials count from 1. */
export function inputOf({ inputs }: Task, trial: number): Json {
  return inputs[(trial - 1) % inputs.length] ?? null;
}

/** Objects merge field by field. Anything else, a list or null included, replaces what was there. */
export function overlay(base: JsonObject, changes: JsonObject): JsonObject {
  const merged = Object.entries(changes).map(([key, value]): [string, Json] => {
    const old = base[key];
    return [key, isJsonObject(old) && isJsonObject(value) ? overlay(old, value) : value];
  });
  return { ...base, ...Object.fromEntries(merged) };
}
