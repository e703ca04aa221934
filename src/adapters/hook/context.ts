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
}

export function contextOf(setting: Setting, { tool, input, cwd: hostCwd }: BeforeTool): CallContext {
  const { host, project } = setting;
  const isShell = host.shellTools.includes(tool);
  const cwd = followLinks(resolve(hostCwd, (isShell && textOf(input.dir_path ?? input.workdir)) || "."));
  const context = { host: host.name, cwd, project, protected: protectedPaths(setting) };
  if (!isShell) return { ...context, paths: pathsOf(tool, input, cwd) };
  const scripts = scriptDigests(textOf(input.command) ?? "", cwd);
  return { ...context, paths: [], ...(Object.keys(scripts).length > 0 && { scripts }) };
}
