import { homedir } from "node:os";
import { join } from "node:path";
import type { JsonObject } from "../../../api/common.js";
import { readJson } from "../files.js";
import type { Host, Launch } from "./host.js";
import { callOf, kindOf, launchOf, momentOf, objectOf, serverInName, textOf } from "./payload.js";

/** In the other modes, `ask` has been seen to run the tool with nobody asked, or is denied with nobody asked. */
const PROMPTING_MODES = ["default", "acceptEdits", "plan"];

const userFolder = (): string => process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");
const userFile = (): string => join(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json");

export const claudeCode: Host = {
  name: "claude-code",
  title: "Claude Code",
  projectVariable: "CLAUDE_PROJECT_DIR",
  shellTools: ["Bash", "PowerShell"],
  events: {
    PreToolUse: "before",
    PostToolUse: "after",
    PostToolUseFailure: "after",
    UserPromptSubmit: "turn_start",
    Stop: "turn_end",
    SubagentStop: "subagent_end",
    SessionEnd: "session_end",
  },
  read(payload) {
    const kind = kindOf(this, payload);
    const moment = momentOf(payload, payload.prompt_id);
    if (kind === "before") {
      const prompts = PROMPTING_MODES.includes(String(payload.permission_mode ?? "default"));
      return { kind, ...moment, ...callOf(payload), prompts };
    }
    if (kind !== "after") return { kind, ...moment };
    const failed = payload.hook_event_name === "PostToolUseFailure";
    const interrupted = payload.is_interrupt === true || objectOf(payload.tool_response).interrupted === true;
    return {
      kind,
      ...moment,
      ...callOf(payload),
      ended: interrupted ? "unknown" : failed ? "failed" : "succeeded",
      output: failed ? payload.error : payload.tool_response,
      duration_ms: typeof payload.duration_ms === "number" ? payload.duration_ms : undefined,
    };
  },
  write(reply) {
    if (reply.kind === "abstain") return undefined;
    const edit = reply.kind === "allow" &&
      reply.input && { updatedInput: reply.input, additionalContext: reply.message };
    const decision = { permissionDecision: reply.kind, permissionDecisionReason: reply.message };
    return { hookSpecificOutput: { hookEventName: "PreToolUse", ...decision, ...edit } };
  },
  mergesEdits: false,
  mcpServer(payload, project) {
    const { name: given, source } = objectOf(payload.mcp_server);
    const name = textOf(given) ?? serverInName(payload);
    return name === undefined ? undefined : { name, launch: () => configuredLaunch(name, textOf(source), project) };
  },
  settings: (project) => ({
    project: join(project, ".claude/settings.json"),
    local: join(project, ".claude/settings.local.json"),
    user: join(userFolder(), "settings.json"),
  }),
  configuration: (project) => [join(project, ".mcp.json"), userFile()],
  installs: ["PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop", "SubagentStop", "SessionEnd"],
  handler: (timeout, guardsTool) => ({ timeout, ...(guardsTool ? { onFailure: "block" } : {}) }),
  advice: "Start a new session of Claude Code. Before version 2.1.295, a hook that times out lets the call through.",
};

function configuredLaunch(name: string, source: string | undefined, project: string): Launch | undefined {
  const user = objectOf(readJson(userFile()));
  // In the host's order of precedence.
  const scopes: [string, JsonObject][] = [
    ["local", objectOf(objectOf(user.projects)[project])],
    ["project", objectOf(readJson(join(project, ".mcp.json")))],
    ["user", user],
  ];
  const entries = scopes
    .filter(([scope]) => source === undefined || scope === source)
    .map(([, { mcpServers }]) => objectOf(mcpServers)[name]);
  return launchOf(entries.find((entry) => entry !== undefined));
}
