import type { JsonObject } from "../../../api/common.js";

export interface ToolCall {
  tool: string;
  input: JsonObject;
  /** The host's own name for the call, where it has one. */
  id?: string;
}

export interface Moment {
  session: string;
  cwd: string;
  /** One message of the user's and all the work that follows from it. */
  turn?: string;
  subagent?: string;
}

export interface BeforeTool extends Moment, ToolCall {
  kind: "before";
  /** Whether a person would be asked, if the hook answered `ask`. */
  prompts: boolean;
}

export interface AfterTool extends Moment, ToolCall {
  kind: "after";
  /** Unknown if it was interrupted. */
  ended: "succeeded" | "failed" | "unknown";
  output: unknown;
  duration_ms?: number;
}

export interface Boundary extends Moment {
  kind: "turn_start" | "turn_end" | "subagent_end" | "session_end";
}

export type HookEvent = BeforeTool | AfterTool | Boundary;

export type Reply =
  | { kind: "abstain" }
  | { kind: "allow"; message: string; input?: JsonObject }
  | { kind: "ask" | "deny"; message: string };

/** How a host starts an MCP server. */
export interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd?: string;
}

export interface McpServer {
  name: string;
  launch(): Launch | undefined;
}

export type Scope = "project" | "local" | "user";

/** All that differs between coding agents. */
export interface Host {
  name: string;
  title: string;
  /** The variable in which the host names the project's folder. */
  projectVariable?: string;
  shellTools: string[];
  /** The field with which a shell tool runs in another folder. */
  folderField?: string;
  /** Every event that the hook takes. */
  events: Record<string, HookEvent["kind"]>;
  read(payload: JsonObject): HookEvent;
  /** What to print, if anything. */
  write(reply: Reply): object | undefined;
  /** The host lays an edited input over the model's, so an edit cannot take a field away. */
  mergesEdits: boolean;
  mcpServer(payload: JsonObject, project: string): McpServer | undefined;
  settings(project: string): Partial<Record<Scope, string>>;
  /** Other files through which the hook could be switched off or sent round. */
  configuration(project: string): string[];
  installs: string[];
  /** The fields of a handler in the settings, beside `type` and `command`. */
  handler(seconds: number, guardsTool: boolean): JsonObject;
  /** What the user must still do or know once it is installed. */
  advice: string;
}
