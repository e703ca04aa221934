import { homedir } from "node:os";
import { join } from "node:path";
import type { Host } from "./host.js";
import { callOf, kindOf, launchOf, momentOf, objectOf, serverInName, textOf } from "./payload.js";

const userFolder = (): string => join(process.env.GEMINI_CLI_HOME || homedir(), ".gemini");

export const gemini: Host = {
  name: "gemini",
  title: "Gemini CLI",
  projectVariable: "GEMINI_PROJECT_DIR",
  shellTools: ["run_shell_command"],
  folderField: "dir_path",
  events: {
    BeforeTool: "before",
    AfterTool: "after",
    BeforeAgent: "turn_start",
    AfterAgent: "turn_end",
    SessionEnd: "session_end",
  },
  read(payload) {
    const kind = kindOf(this, payload);
    const moment = momentOf(payload);
    if (kind === "before") return { kind, ...moment, ...callOf(payload), prompts: true };
    if (kind !== "after") return { kind, ...moment };
    const { error, llmContent } = objectOf(payload.tool_response);
    return { kind, ...moment, ...callOf(payload), ended: error ? "failed" : "succeeded", output: error || llmContent };
  },
  write(reply) {
    if (reply.kind === "abstain") return undefined;
    const { kind: decision, message } = reply;
    if (reply.kind !== "allow")
      return { decision, reason: message, ...(decision === "ask" && { systemMessage: message }) };
    const edit = reply.input && {
      systemMessage: message,
      hookSpecificOutput: { hookEventName: "BeforeTool", tool_input: reply.input },
    };
    return { decision, ...edit };
  },
  mergesEdits: true,
  mcpServer(payload) {
    // The host says how it launched the server, which is better than what its settings say by now.
    const name = textOf(objectOf(payload.mcp_context).server_name) ?? serverInName(payload);
    return name === undefined ? undefined : { name, launch: () => launchOf(payload.mcp_context) };
  },
  settings: (project) => ({
    project: join(project, ".gemini/settings.json"),
    user: join(userFolder(), "settings.json"),
  }),
  configuration: () => [join(userFolder(), "trustedFolders.json"), join(userFolder(), "trusted_hooks.json")],
  installs: ["BeforeTool", "AfterTool", "BeforeAgent", "AfterAgent", "SessionEnd"],
  handler: (seconds) => ({ name: "rungs", timeout: seconds * 1000 }),
  advice: "Start a new session of Gemini CLI. A hook that times out lets the call through.",
};
