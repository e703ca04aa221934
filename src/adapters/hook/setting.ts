import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { stateFolder } from "./files.js";
import type { Host } from "./hosts/host.js";
import { type HookOptions, isPath, type Place, placeOf } from "./options.js";
import { followLinks, isWithin } from "./paths.js";

/** Where one call of the hook finds itself. */
export interface Setting {
  host: Host;
  options: HookOptions;
  /** The file that is the `rungs` command. */
  program: string;
  project: string;
  place: Place;
}

export function settingOf(host: Host, options: HookOptions, program: string, cwd: string): Setting {
  const named = host.projectVariable && process.env[host.projectVariable];
  const project = followLinks(resolve(named || repositoryOf(resolve(cwd)) || cwd));
  // The host's folder follows the agent's `cd`, which must not lead the hook to another ledger.
  return { host, options, program, project, place: placeOf(options, process.env, named || process.cwd()) };
}

function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}

/** What the agent must not touch if the gate is to mean anything: each as it is named, and where it leads. */
export function protectedPaths({ host, options, program, project, place }: Setting): string[] {
  const paths = [
    ...(place.db !== undefined && isPath(place.db) ? ledgerPaths(place.db, project) : []),
    resolve(project, options.policy ?? "rungs.yaml"),
    ...Object.values(host.settings(project)),
    ...host.configuration(project),
    ...(options.tokenFile ? [options.tokenFile] : []),
    stateFolder(),
    dirname(program),
  ].map((path) => resolve(path));
  const seen = new Map<string, boolean>();
  return [...new Set(paths.flatMap((path) => [path, followLinks(path, seen)]))];
}

/** A ledger may lie in the project's or the home folder itself, and then only its files can be set apart. */
function ledgerPaths(db: string, project: string): string[] {
  const file = followLinks(db);
  const shared = [project, homedir()].some((folder) => isWithin(folder, dirname(file)));
  return shared ? [db, ...["-wal", "-shm", "-journal"].map((end) => file + end)] : [dirname(file), db];
}
