import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { messageOf, RungsError } from "../../api/errors.js";

export interface HookOptions {
  agent: string;
  version?: string;
  db?: string;
  url?: string;
  by?: string;
  tokenFile?: string;
  policy?: string;
  proxied: string[];
  prompt: boolean;
  wait: number;
  timeout: number;
}

/** A server, or the ledger itself. */
export type Place = { url: string; db?: undefined } | { db: string; url?: undefined };

export const DEFAULT_TIMEOUT_SECONDS = 10;
const MAX_SECONDS = 300;

const text = { type: "string" } as const;
const FLAGS = {
  agent: text,
  version: text,
  db: text,
  url: text,
  by: text,
  "token-file": text,
  policy: text,
  proxied: { type: "string", multiple: true },
  "no-prompt": { type: "boolean" },
  wait: text,
  timeout: text,
} as const;

export function refuse(message: string): never {
  throw new RungsError("invalid_input", message);
}

/** Forgiving, so that a mistake in the options can be answered in the host's own form. */
export function hostNamedIn(args: string[]): string | undefined {
  return parseArgs({ args, options: FLAGS, strict: false }).positionals[1];
}

/** `args` is the command line after `rungs`. Commander would take longer to load than the gate does to answer. */
export function readOptions(args: string[]): HookOptions {
  const { values, positionals } = parseStrictly(args);
  const { agent, proxied = [], "token-file": tokenFile, "no-prompt": silent, wait, timeout, ...rest } = values;
  if (positionals.length > 2) refuse(`The hook takes no argument "${positionals[2]}".`);
  return {
    ...rest,
    agent: agent || refuse("Name the agent of the policy with --agent."),
    tokenFile,
    proxied,
    prompt: !silent,
    wait: secondsOf("--wait", wait, 0) ?? 0,
    timeout: secondsOf("--timeout", timeout, 0.1) ?? DEFAULT_TIMEOUT_SECONDS,
  };
}

function parseStrictly(args: string[]) {
  try {
    return parseArgs({ args, options: FLAGS, allowPositionals: true });
  } catch (error) {
    return refuse(`${messageOf(error).split(/\.\s/)[0]}. See \`rungs hook --help\`.`);
  }
}

export function secondsOf(flag: string, given: string | undefined, least: number): number | undefined {
  if (given === undefined) return undefined;
  const seconds = /^\d*\.?\d+$/.test(given) ? Number(given) : Number.NaN;
  return seconds >= least && seconds <= MAX_SECONDS
    ? seconds
    : refuse(`${flag} must be from ${least} to ${MAX_SECONDS} seconds.`);
}

export function refuseMismatch({ url }: Place, { tokenFile, by }: HookOptions): void {
  if (url === undefined && tokenFile !== undefined) refuse("--token-file goes with --url.");
  if (url !== undefined && by !== undefined) refuse("--by does not go with a server.");
}

export function isPath(db: string): boolean {
  return !/^[\w+]+:\/\//.test(db);
}

/** As for every command: a flag wins over the environment, and two places are never guessed between. */
export function placeOf(flags: { db?: string; url?: string }, env: NodeJS.ProcessEnv, folder: string): Place {
  const named = flags.db !== undefined || flags.url !== undefined;
  const { db, url } = named ? flags : { db: env.RUNGS_DB || undefined, url: env.RUNGS_URL || undefined };
  if (db === "") refuse("--db is empty. Give the path of a ledger, or a postgres:// URL.");
  if (db !== undefined && url !== undefined) {
    refuse(named ? "Give --url or --db, not both." : "Both RUNGS_URL and RUNGS_DB are set. Choose with --url or --db.");
  }
  if (url !== undefined) return { url: url.replace(/\/+$/, "") };
  return { db: db !== undefined && !isPath(db) ? db : resolve(folder, db ?? ".rungs/rungs.db") };
}
