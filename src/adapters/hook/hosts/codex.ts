import { homedir } from "node:os";
import { join } from "node:path";
import { readText } from "../files.js";
import { serverInToml } from "./codex-config.js";
import type { Host } from "./host.js";
import { callOf, kindOf, launchOf, momentOf, objectOf, serverInName } from "./payload.js";

const userFolder = (): string => process.env.CODEX_HOME || join(homedir(), ".codex");

export const codex: Host = {
  name: "codex",
  title: "Codex",
  shellTools: ["Bash"],
  folderField: "workdir",
  events: {
    PreToolUse: "before",
    PostToolUse: "after",
    UserPromptSubmit: "turn_start",
    Stop: "turn_end",
    SubagentStop: "subagent_end",
    SessionEnd: "session_end",
  },
  read(payload) {
    const kind = kindOf(this, payload);
    const moment = momentOf(payload, payload.turn_id);
    // Codex takes `ask` for a failed hook, and runs the tool.
    if (kind === "before") return { kind, ...moment, ...callOf(payload), prompts: false };
    if (kind !== "after") return { kind, ...moment };
    const output = payload.tool_response;
    return { kind, ...moment, ...callOf(payload), ended: objectOf(output).isError ? "failed" : "succeeded", output };
  },
  write(reply) {
    const answer = (fields: object): object => ({ hookSpecificOutput: { hookEventName: "PreToolUse", ...fields } });
    if (reply.kind === "abstain") return undefined;
    if (reply.kind !== "allow") return answer({ permissionDecision: "deny", permissionDecisionReason: reply.message });
    // Codex takes `allow` only with an edit.
    return (
      reply.input &&
      answer({ permissionDecision: "allow", updatedInput: reply.input, additionalContext: reply.message })
    );
  },
  mergesEdits: false,
  mcpServer(payload, project) {
    const name = serverInName(payload);
    if (name === undefined) return undefined;
    const launch = () => {
      const found = this.configuration(project).flatMap((file) => serverInToml(readText(file) ?? "", name) ?? []);
      // Which of two wins depends on whether Codex trusts the project.
      return found.length === 1 ? launchOf(found[0]) : undefined;
    };
    return { name, launch };
  },
  settings: (project) => ({ project: join(project, ".codex/hooks.json"), user: join(userFolder(), "hooks.json") }),
  configuration: (project) => [...new Set([join(project, ".codex/config.toml"), join(userFolder(), "config.toml")])],
  installs: ["PreToolUse", "PostToolUse", "Stop"],
  handler: (timeout) => ({ timeout }),
  advice: "Codex skips the hook until you trust it with /hooks. A hook that times out lets the call through.",
};
