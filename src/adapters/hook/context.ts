import { resolve } from "node:path";
import type { BeforeTool } from "./hosts/host.js";
import { textOf } from "./hosts/payload.js";
import { followLinks, pathsOf } from "./paths.js";
import { scriptDigests } from "./script-digests.js";
import { protectedPaths, type Setting } from "./setting.js";

export interface CallContext {
  host: string;
  cwd: string;
  project: string;
  paths: string[];
  protected: string[];
  scripts?: Record<string, string | null>;
  /** By this, the host's log of an answer finds the hold. */
  tool_use_id?: string;
}

export function contextOf(setting: Setting, { tool, input, id, cwd: hostCwd }: BeforeTool): CallContext {
  const { host, project } = setting;
  const isShell = host.shellTools.includes(tool);
  const folder = isShell && host.folderField && textOf(input[host.folderField]);
  const cwd = followLinks(resolve(hostCwd, folder || "."));
  const context = { host: host.name, cwd, project, protected: protectedPaths(setting), ...(id && { tool_use_id: id }) };
  if (!isShell) return { ...context, paths: pathsOf(tool, input, cwd) };
  const scripts = scriptDigests(textOf(input.command) ?? "", cwd);
  return { ...context, paths: [], ...(Object.keys(scripts).length > 0 && { scripts }) };
}
