import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Failure } from "./failure.js";
import { readProjectFile } from "./project-files.js";
import { type Strip, stripperFor } from "./secrets.js";
import type { Settings } from "./settings.js";

/** All that the model is shown, as texts by heading. It has no way to ask for more. */
export type Context = Record<string, string>;

const LOG_CHARACTERS = 12_000;
const FILES_CHARACTERS = 40_000;
const NOTE_CHARACTERS = 4000;
const GIT_TIMEOUT_MS = 10_000;

export const fileHeading = (path: string): string => `file ${path}`;

export function stripperOf({ model, tracker }: Settings): Strip {
  const trackerSecret = tracker && (tracker.kind === "webhook" ? tracker.secret_env : tracker.token_env);
  return stripperFor(process.env, [model.key_env ?? "", trackerSecret ?? ""]);
}

/** Each text is stripped before it is cut, since half a secret would not be recognised. */
export async function gatherContext(settings: Settings, failure: Failure, strip: Strip): Promise<Context> {
  const { root, files } = settings;
  const context: Context = { failure: head(strip(failure.summary), NOTE_CHARACTERS) };
  for (const [heading, log] of Object.entries(failure.logs)) context[heading] = tail(strip(log), LOG_CHARACTERS);
  for (const path of files) {
    const read = await readProjectFile(root, path);
    if ("fault" in read) context[`unread ${path}`] = `It ${read.fault}.`;
    else context[fileHeading(path)] = head(strip(read.text), FILES_CHARACTERS / files.length);
  }
  const notes = {
    "recent commits": await git(root, "log", "-5", "--no-show-signature", "--format=%h %cI %s"),
    "uncommitted changes": await git(root, "diff", "HEAD"),
    "variables set": Object.entries(process.env)
      .map(([name, value]) => (value ? name : `${name} (empty)`))
      .filter((name) => !name.startsWith("npm_"))
      .sort()
      .join("\n"),
  };
  for (const [heading, note] of Object.entries(notes)) context[heading] = head(strip(note), NOTE_CHARACTERS);
  return Object.fromEntries(Object.entries(context).filter(([, text]) => text.trim() !== ""));
}

/** Names of files and counts of lines, never their content. The settings keep git from writing its index. */
async function git(cwd: string, ...command: string[]): Promise<string> {
  const settings = ["--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "diff.autoRefreshIndex=false"];
  const args = [...settings, ...command, "--stat", "--stat-count=20", "--no-ext-diff", "--no-textconv", "--", "."];
  const ran = await promisify(execFile)("git", args, { cwd, timeout: GIT_TIMEOUT_MS }).catch(() => null);
  return ran?.stdout ?? "";
}

export function head(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most).toWellFormed()}\n[cut short]` : text;
}

export function tail(text: string, most: number): string {
  return text.length > most ? `[earlier lines left out]\n${text.slice(-most).toWellFormed()}` : text;
}
