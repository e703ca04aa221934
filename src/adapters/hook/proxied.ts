import { basename, delimiter, join, resolve } from "node:path";
import type { JsonObject } from "../../api/common.js";
import { isFile } from "./files.js";
import type { Launch } from "./hosts/host.js";
import { isPath, type Place, placeOf } from "./options.js";
import { followLinks } from "./paths.js";
import type { Setting } from "./setting.js";

/** Variables with which a genuine command can be made to run other code. */
const LOADS_CODE = /^(NODE_OPTIONS|LD_\w+|DYLD_\w+|npm_config_\w+)$/i;

/** Whether `rungs mcp` will decide this call, so that the hook must not. */
export function isProxied(setting: Setting, payload: JsonObject): boolean {
  const server = setting.host.mcpServer(payload, setting.project);
  if (!server) return false;
  if (setting.options.proxied.includes(server.name)) return true;
  const launch = server.launch();
  return launch !== undefined && launchesProxy(launch, setting);
}

/** It must be this very program, on this very ledger: a name proves nothing, and another ledger has another policy. */
function launchesProxy(launch: Launch, { program, project, place }: Setting): boolean {
  if (Object.keys(launch.env).some((name) => LOADS_CODE.test(name))) return false;
  const folder = resolve(project, launch.cwd ?? ".");
  const env = { ...process.env, ...launch.env };
  const { file, args } = programOf(launch, folder, env);
  if (file === undefined || followLinks(file) !== followLinks(program)) return false;

  const own = args.slice(0, args.includes("--") ? args.indexOf("--") : undefined);
  const words = own.flatMap((word) => /^(--\w+)=(.*)$/s.exec(word)?.slice(1) ?? word);
  const command = words.find((word, at) => !word.startsWith("-") && !/^--(db|url|by)$/.test(words[at - 1] ?? ""));
  const flag = (name: string) => (words.includes(name) ? words[words.lastIndexOf(name) + 1] : undefined);
  return command === "mcp" && nameOf(placeOf({ db: flag("--db"), url: flag("--url") }, env, folder)) === nameOf(place);
}

function nameOf({ db, url }: Place): string | undefined {
  return db !== undefined && isPath(db) ? followLinks(db) : (db ?? url);
}

function programOf(
  { command, args }: Launch,
  folder: string,
  env: NodeJS.ProcessEnv,
): { file?: string; args: string[] } {
  const file = findCommand(command, folder, env.PATH);
  const isGenuine = (name: string): boolean => {
    const known = [findCommand(name, folder, process.env.PATH), name === "node" ? process.execPath : undefined];
    return file !== undefined && known.some((path) => path !== undefined && followLinks(path) === followLinks(file));
  };
  if (isGenuine("node")) return { file: resolve(folder, args[0] ?? ""), args: args.slice(1) };
  if (!isGenuine("npx")) return { file, args };
  const [name, ...rest] = /^(-y|--yes|--no|--no-install)$/.test(args[0] ?? "") ? args.slice(1) : args;
  return { file: name === "rungs" ? join(folder, "node_modules/.bin/rungs") : undefined, args: rest };
}

function findCommand(command: string, folder: string, path = ""): string | undefined {
  const folders = basename(command) === command ? path.split(delimiter) : ["."];
  return folders.map((each) => resolve(folder, each, command)).find(isFile);
}
