import type { Json, JsonObject } from "../../../api/common.js";
import { parseJson } from "../files.js";

const TOKEN = /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#.*|[\w+-]+|\S|\n/g;

/**
 * One server of Codex's config.toml. Only strings, and lists and tables of them, are read, which is all that a launch
 * is made of. Any other value comes out as its text.
 */
export function serverInToml(text: string, name: string): JsonObject | undefined {
  const tokens = (text.match(TOKEN) ?? []).filter((token) => !token.startsWith("#")).reverse();
  const server: JsonObject = {};
  const env: JsonObject = {};
  let found = false;

  const keyUpTo = (end: string): string[] => {
    const parts: string[] = [];
    for (let token = tokens.pop(); token !== undefined && token !== end; token = tokens.pop()) {
      if (!/^[.,[\n]$/.test(token)) parts.push(unquoted(token));
    }
    return parts;
  };
  const closes = (end: string): boolean => {
    while (tokens.at(-1) === "\n" || tokens.at(-1) === ",") tokens.pop();
    return tokens.length === 0 || (tokens.at(-1) === end && tokens.pop() === end);
  };
  const readValue = (path: string[]): Json => {
    const token = tokens.pop() ?? "";
    const items: Json[] = [];
    if (token === "[") while (!closes("]")) items.push(readValue([]));
    else if (token === "{") while (!closes("}")) readPair(path);
    else {
      while (tokens.length > 0 && !/^[\n,\]}]$/.test(tokens.at(-1) ?? "")) tokens.pop();
      return unquoted(token);
    }
    return token === "[" ? items : null;
  };
  const readPair = (table: string[]): void => {
    const path = [...table, ...keyUpTo("=")];
    const value = readValue(path);
    const [top, of, field, variable] = path;
    if (top !== "mcp_servers" || of !== name || field === undefined) return;
    found = true;
    if (variable === undefined) server[field] = value;
    else if (field === "env") env[variable] = value;
  };

  for (let table: string[] = []; !closes(""); ) {
    if (tokens.at(-1) !== "[") readPair(table);
    else table = keyUpTo("\n").filter((part) => part !== "]");
  }
  return found ? { ...server, env } : undefined;
}

function unquoted(token: string): string {
  if (token.startsWith("'")) return token.slice(1, -1);
  return token.startsWith('"') ? String(parseJson(token) ?? token) : token;
}
