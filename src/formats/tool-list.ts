import { messageOf } from "../api/errors.js";
import { refusal } from "./faults.js";

export interface Tool {
  name: string;
  description?: string;
  /** The action that a history files its calls under. */
  action?: string;
}

const SHAPES_FIX = 'Give a list of names, or of objects with a "name", as OpenAI, Anthropic and MCP write them.';

/** A list alone, under `tools` or `functions` as in a request, in an MCP `tools/list` reply, or one tool a line. */
export function parseToolList(file: string, lines: string[]): Tool[] {
  const document = parseJson(file, lines);
  const holder = field(document, "result") ?? document;
  const list = field(holder, "tools") ?? field(holder, "functions") ?? (toolOf(holder) === null ? holder : [holder]);
  if (!Array.isArray(list)) throw refusal([{ file, message: "The JSON holds no list of tools", fix: SHAPES_FIX }]);
  return list.map((entry, index) => {
    const tool = toolOf(entry);
    if (tool === null) throw refusal([{ file, message: `Tool ${index + 1} has no name`, fix: SHAPES_FIX }]);
    return tool;
  });
}

function toolOf(entry: unknown): Tool | null {
  // OpenAI's Chat Completions nests the definition under its type: { type: "function", function: { name } }.
  const definition = field(entry, "function") ?? field(entry, "custom") ?? entry;
  const type = field(entry, "type");
  // Its built-in tools, such as { type: "web_search" }, are named by their type alone.
  const builtIn = type === "function" || type === "custom" ? undefined : type;
  const name = typeof entry === "string" ? entry : (field(definition, "name") ?? builtIn);
  if (typeof name !== "string" || name.trim() === "") return null;
  const description = field(definition, "description");
  return { name: name.trim(), ...(typeof description === "string" && description !== "" && { description }) };
}

function field(value: unknown, key: string): unknown {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>)[key] : undefined;
}

function parseJson(file: string, lines: string[]): unknown {
  const text = lines.join("\n");
  try {
    return JSON.parse(text);
  } catch (error) {
    const filled = lines.filter((line) => line.trim() !== "");
    try {
      return filled.map((line) => JSON.parse(line));
    } catch {
      const position = /at position (\d+)/.exec(messageOf(error))?.[1];
      const place = position === undefined ? {} : { line: text.slice(0, Number(position)).split("\n").length };
      const fix = "Look for a comment, a missing or extra comma, single quotes, or an end that was cut off.";
      throw refusal([{ file, ...place, message: "The file is not valid JSON", fix }], error);
    }
  }
}
