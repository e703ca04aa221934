import { quoted } from "../policy/wording.js";
import { listColumns } from "./columns.js";
import { findHeader } from "./csv-header.js";
import { fault, RowFaults, refusal } from "./faults.js";
import { isFence, readLines } from "./lines.js";
import { foldName } from "./names.js";
import { firstFilled, MAX_HEADER_LINE, readTableFrom, withHead } from "./table.js";
import { parseToolList, type Tool } from "./tool-list.js";

/** In characters, for a list of tools. A history may be of any length. */
const MAX_LIST_LENGTH = 16 * 1024 * 1024;
const MAX_TOOLS = 10_000;
const HISTORY = { required: ["tool"], optional: ["action", "agent"], aliases: { tool: ["action"] } } as const;

export interface AgentTools {
  /** Null when the file names no agent. */
  name: string | null;
  tools: Tool[];
}

/** Reads a JSON list of tools, a text file of one name a line, or a history. Each is in order of first appearance. */
export async function readTools(path: string): Promise<AgentTools[]> {
  const found = new FoundTools();
  const rest = withHead(path, readLines(path, {}, MAX_LIST_LENGTH));
  try {
    const head: string[] = (await rest.next()).value ?? [];
    const batches = prepend(head, rest);
    const kind = kindOf(head.slice(0, MAX_HEADER_LINE));
    if (kind === "history") await readHistory(path, batches, found);
    else if (kind === "names") readNames(path, await gather(path, batches), found);
    else {
      const tools = parseToolList(path, await gather(path, batches));
      if (tools.length > MAX_TOOLS) throw refusal([{ file: path, ...TOO_MANY }]);
      for (const tool of tools) found.add("", tool);
    }
  } finally {
    await rest.return(undefined);
  }
  const agents = found.list();
  if (agents.length === 0) throw refusal([{ file: path, message: "The file names no tool", fix: "Add at least one." }]);
  return agents;
}

function kindOf(top: string[]): "json" | "history" | "names" {
  const first = top[firstFilled(top)]?.trim() ?? "";
  if (/^[[{]/.test(first)) return isHistoryRow(first) ? "history" : "json";
  const header = findHeader(top, listColumns(HISTORY));
  // A comment above JSON is best explained as a fault in the JSON.
  if (header === null) return top.some((line) => /^\s*[[{]/.test(line)) ? "json" : "names";
  // Further down a plain list, a line that says only "action" is a tool's name.
  return header.names.length > 1 || top[header.line - 1]?.trim() === first ? "history" : "names";
}

function isHistoryRow(line: string): boolean {
  try {
    return Object.keys(JSON.parse(line)).some((key) => ["tool", "action"].includes(foldName(key)));
  } catch {
    return false;
  }
}

async function readHistory(path: string, batches: AsyncIterable<string[]>, found: FoundTools): Promise<void> {
  let namesAgents: boolean | undefined;
  await readTableFrom(path, batches, HISTORY, ({ tool, action, agent }) => {
    namesAgents ??= agent !== "";
    if (namesAgents !== (agent !== ""))
      throw fault("Only some rows name an agent", "Name it in every row, or in none.");
    const name = tool || action;
    if (name === "") throw fault("The row names no tool and no action", "Fill one in, or remove the row.");
    found.add(agent, action === "" ? { name } : { name, action });
  });
}

function readNames(path: string, lines: string[], found: FoundTools): void {
  const faults = new RowFaults(path);
  for (const [index, line] of lines.entries()) {
    // People paste these from Markdown, YAML and source code.
    const name = line
      .trim()
      .replace(/^(?:[-*•]|\d+[.)])\s+/, "")
      .replace(/[,;]$/, "")
      .replace(/^(["'`])(.+)\1$/, "$2");
    if (name === "" || name.startsWith("#")) continue;
    try {
      if (/[\s,;|"\p{C}]/u.test(name)) {
        throw fault(
          `${quoted(line.trim())} is not the name of one tool`,
          "Put one name on each line, or give a table a column named tool or action.",
        );
      }
      found.add("", { name });
    } catch (error) {
      faults.add(error, index + 1);
    }
  }
  faults.throwIfAny();
}

async function* prepend(head: string[], rest: AsyncIterable<string[]>): AsyncGenerator<string[]> {
  yield head;
  yield* rest;
}

async function gather(file: string, batches: AsyncIterable<string[]>): Promise<string[]> {
  const all: string[][] = [];
  let length = 0;
  for await (const lines of batches) {
    for (const line of lines) length += line.length + 1;
    if (length > MAX_LIST_LENGTH) {
      throw refusal([{ file, message: "The list is longer than the limit of 16 MiB", fix: "Keep only the tools." }]);
    }
    all.push(lines.map((line) => (isFence(line) ? "" : line)));
  }
  return all.flat();
}

const TOO_MANY = {
  message: `The file names more than ${MAX_TOOLS.toLocaleString("en-US")} tools`,
  fix: "Check that it holds names of tools, not ids of calls.",
};

interface FoundAgent extends AgentTools {
  /** The first spelling of each action, by its folded name. */
  actions: Map<string, string>;
  seen: Set<string>;
}

/** Agents and actions merge across letter case, as they do in a replay. Tools do not: the gate tells them apart. */
class FoundTools {
  private readonly agents = new Map<string, FoundAgent>();
  private count = 0;

  add(agentName: string, { ...tool }: Tool): void {
    const agentKey = foldName(agentName);
    const agent: FoundAgent = this.agents.get(agentKey) ?? {
      name: agentName || null,
      tools: [],
      actions: new Map(),
      seen: new Set(),
    };
    this.agents.set(agentKey, agent);
    if (tool.action !== undefined) {
      const action = agent.actions.get(foldName(tool.action)) ?? tool.action;
      agent.actions.set(foldName(action), action);
      if (tool.name === tool.action) tool.name = action;
      tool.action = action;
    }
    const key = `${tool.name}\n${tool.action ?? ""}`;
    if (agent.seen.has(key)) return;
    if (++this.count > MAX_TOOLS) throw fault(TOO_MANY.message, TOO_MANY.fix);
    agent.seen.add(key);
    agent.tools.push(tool);
  }

  list(): AgentTools[] {
    return [...this.agents.values()].map(({ name, tools }) => ({ name, tools: [...tools, ...standIns(tools)] }));
  }
}

/**
 * A draft gives each tool to the first action that uses it. An action left with none takes its own name for a tool,
 * as in a history without tools, so that the draft still replays the file.
 */
function standIns(tools: Tool[]): Tool[] {
  const owners = new Map(tools.toReversed().map(({ name, action }) => [name, action ?? name]));
  const served = new Set(owners.values());
  const actions = new Set(tools.flatMap(({ action }) => action ?? []));
  return [...actions].filter((action) => !served.has(action)).map((action) => ({ name: action, action }));
}
