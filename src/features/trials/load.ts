import { readFile, stat } from "node:fs/promises";
import { dirname, parse, resolve } from "node:path";
import { messageOf } from "../../api/errors.js";
import { readWhole } from "../../formats/lines.js";
import { sha256 } from "../../ledger/chain.js";
import { Problems } from "../../policy/problems.js";
import { Section } from "../../policy/section.js";
import { alternatives, quoted } from "../../policy/wording.js";
import { MAX_BYTES } from "../../policy/yaml-syntax.js";
import { readTree } from "../../policy/yaml-tree.js";
import { readTasks } from "./read-tasks.js";
import type { AgentUnderTest, Suite } from "./suite.js";
import { AGENT_KEYS, SUITE_KEYS } from "./suite-keys.js";
import { readChoice } from "./suite-values.js";
import { toolNames } from "./tools.js";

export interface LoadedSuite extends Suite {
  folder: string;
  /** Of the module's own text, and not of what it imports. */
  tools_digest: string;
}

/** Throws with every fault of the file, each at its line. */
export async function loadSuite(file: string, signal: AbortSignal): Promise<LoadedSuite> {
  const problems: Problems = new Problems(file);
  const folder = resolve(dirname(file));
  const node = readTree(await readWhole(file, MAX_BYTES, "Split the suite into several."), problems);
  const top = new Section(SUITE_KEYS, { node, offset: node.offset }, "the suite", problems);
  const { tasks, mentions } = readTasks(top);
  const suite: Suite = {
    name: top.get("name") ?? parse(file).name,
    agent: await readAgent(top, folder),
    tools: top.get("tools") ?? "",
    k: top.get("k"),
    timeout_ms: top.get("timeout"),
    rung: top.get("rung"),
    tasks,
  };
  if (top.written("tools") !== undefined && !(await isFile(folder, suite.tools))) top.report("tools", NO_FILE);
  problems.throwIfAny();

  const names = await toolNames({ folder, tools: suite.tools }, signal).catch((error: unknown) => {
    signal.throwIfAborted();
    const message = `The tools cannot be loaded. ${messageOf(error).replace(/\.$/, "")}`;
    return problems.stop(top.entry("tools")?.node.offset ?? 0, { message });
  });
  const known = new Set(names);
  if (known.size === 0) {
    top.report("tools", { message: "The module exports no function", fix: "Export one for each tool, by its name." });
    problems.throwIfAny();
  }
  for (const { value, offset } of mentions.filter(({ value }) => !known.has(value))) {
    const fix = problems.suggest(value, known) ?? `Name ${alternatives(names.slice(0, 12))}.`;
    problems.add(offset, { message: `Unknown tool ${quoted(value)}`, fix });
  }
  problems.throwIfAny();
  const source = await readFile(resolve(folder, suite.tools), "utf8");
  return { ...suite, folder, tools_digest: sha256(source.replaceAll("\r\n", "\n")) };
}

async function readAgent(top: Section<typeof SUITE_KEYS>, folder: string): Promise<AgentUnderTest> {
  const entry = top.entry("agent");
  const agent = entry && new Section(AGENT_KEYS, entry, "agent", top.problems);
  const kind = (agent && readChoice(agent, ["command", "url", "module"], "Keep one of them.")) ?? "command";
  const target = agent?.get(kind);
  if (target?.trim() === "") agent?.report(kind, { message: `${kind} is empty`, fix: "Say how to reach the agent." });
  else if (target && kind === "module" && !(await isFile(folder, target))) agent?.report(kind, NO_FILE);
  const token_env = agent?.get("token_env") ?? null;
  if (token_env !== null && kind !== "url") {
    agent?.report("token_env", { message: "token_env applies only to url", fix: "Remove it." });
  } else if (token_env !== null && !process.env[token_env]?.trim()) {
    // The value is not quoted, in case it is the token itself.
    agent?.report("token_env", { message: "The variable is not set", fix: "Name one that holds the token." });
  }
  return {
    name: agent?.get("name") ?? null,
    kind,
    target: target ?? "",
    token_env,
    version: agent?.get("version") ?? null,
    model: agent?.get("model") ?? null,
    provider: agent?.get("provider") ?? null,
    prompt: agent?.get("prompt") ?? null,
  };
}

const NO_FILE = { message: "There is no such file", fix: "Give its path from the suite's folder." };

async function isFile(folder: string, path: string): Promise<boolean> {
  return (await stat(resolve(folder, path)).catch(() => null))?.isFile() ?? false;
}
