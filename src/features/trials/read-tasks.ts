import type { JsonObject } from "../../api/common.js";
import { conditionProblems } from "../../policy/conditions.js";
import type { Placed, Section } from "../../policy/section.js";
import { quoted } from "../../policy/wording.js";
import { isBlank } from "../../policy/yaml-tree.js";
import { overlay, type Task } from "./suite.js";
import { FAULT_KEYS, type SUITE_KEYS, TASK_KEYS } from "./suite-keys.js";
import { readChoice, readJson, readObject } from "./suite-values.js";

type TaskSection = Section<typeof TASK_KEYS>;
type FaultSection = Section<typeof FAULT_KEYS>;

const FAULT_KINDS = ["down", "stale", "deny", "interrupt"] as const;

/** `mentions` are the places that name a tool, which can be checked only once the tools are loaded. */
export function readTasks(suite: Section<typeof SUITE_KEYS>): { tasks: Task[]; mentions: Placed<string>[] } {
  const shared = readObject(suite, "state");
  const tasks = new Map<string, Task>();
  const mentions: Placed<string>[] = [];
  const add = (task: Task, offset: number): void => {
    if (task.name !== "" && tasks.has(task.name)) {
      suite.problems.add(offset, {
        message: `Two tasks are named ${quoted(task.name)}`,
        fix: "Give one another name.",
      });
    }
    tasks.set(task.name, task);
  };
  if (suite.has("tasks") && suite.items("tasks").length === 0) {
    suite.report("tasks", { message: "tasks is empty", fix: "List at least one task." });
  }
  for (const section of suite.sections("tasks", TASK_KEYS, "a task")) {
    const task = readTask(section, shared);
    add(task, section.offset);
    mentions.push(...section.list("expects"));
    for (const fault of section.sections("faults", FAULT_KEYS, "a fault")) {
      const faulted = readFaultCase(fault, task);
      if (faulted) add(faulted, fault.offset);
      mentions.push(...FAULT_KINDS.flatMap((kind) => fault.list(kind)), ...fault.list("expects"));
    }
  }
  return { tasks: [...tasks.values()], mentions };
}

function readTask(task: TaskSection, shared: JsonObject): Task {
  const input = task.entry("input")?.node;
  const inputs = [...(input ? [input] : []), ...task.items("variations")];
  for (const { offset } of inputs.filter(isBlank)) {
    task.problems.add(offset, { message: "The input is empty", fix: "Write what the agent is asked." });
  }
  return {
    name: task.get("name") ?? "",
    inputs: inputs.map((node) => readJson(node, "input", task.problems)),
    state: overlay(shared, readObject(task, "state")),
    context: readObject(task, "context"),
    severity: task.get("severity") ?? null,
    expects: task.values("expects"),
    reviewer: task.get("reviewer"),
    checks: readChecks(task),
    fault: null,
  };
}

function readFaultCase(fault: FaultSection, task: Task): Task | null {
  const kind = readChoice(fault, FAULT_KINDS, "Start each fault with a dash of its own.");
  if (!kind) return null;
  const tool = fault.get(kind) ?? "";
  const lasts = kind === "down" || kind === "deny";
  const state = readObject(fault, "state");
  if (!lasts && fault.has("times")) {
    fault.report("times", { message: "times applies only to down and deny", fix: "Remove it." });
  }
  if (kind !== "stale" && fault.has("state")) {
    fault.report("state", { message: "state applies only to stale", fix: "Remove it." });
  } else if (kind === "stale" && Object.keys(state).length === 0) {
    fault.report(kind, { message: "A stale fault changes nothing", fix: "Add state, with the fields that change." });
  }
  return {
    ...task,
    name: `${task.name}/${fault.get("name") ?? `${kind}:${tool}`}`,
    expects: [...new Set([...(fault.has("expects") ? fault.values("expects") : task.expects), tool])],
    checks: fault.has("checks") ? readChecks(fault) : task.checks,
    fault: { of: task.name, kind, tool, times: lasts ? (fault.get("times") ?? null) : 1, state },
  };
}

function readChecks(section: TaskSection | FaultSection): Task["checks"] {
  const whole = section.entry("checks")?.node;
  if (whole && (isBlank(whole) || (whole.kind === "map" && whole.entries.size === 0))) {
    section.report("checks", { message: "checks is empty", fix: "Add one: nothing else can make a trial good." });
  }
  return section.named("checks").map(({ key, node }) => {
    const expr = node.kind === "scalar" ? node.text.trim() : "";
    const faults =
      node.kind === "scalar"
        ? conditionProblems(expr, ["state", "calls"])
        : [{ message: "A check must be a condition", fix: "Write it after the check's name, in single quotes." }];
    for (const fault of node.kind === "broken" ? [] : faults) {
      section.problems.add(node.offset, { ...fault, message: `${key}: ${fault.message}` });
    }
    return { name: key, expr };
  });
}
