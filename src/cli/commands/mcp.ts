import { type Command, InvalidArgumentError } from "commander";
import type { ProxySettings } from "../../adapters/mcp/gated-call.js";
import type { Target } from "../../adapters/mcp/upstream.js";
import { MAX_WAIT_SECONDS } from "../../api/common.js";
import { usageError } from "../failure.js";
import { withRungs } from "../ledger.js";
import { portNumber, positiveInteger } from "../number-options.js";
import { type GlobalOptions, repeated, validName } from "../options.js";
import { stopSignal } from "../serving.js";
import { print } from "../terminal/print.js";

/** The official clients give up after 60. */
const DEFAULT_WAIT_SECONDS = 45;
const DEFAULT_MAX_SESSIONS = 64;
const FLUSH_MS = 500;

interface Options extends GlobalOptions {
  agent: string;
  version?: string;
  policy?: string;
  upstream?: string;
  headerEnv?: string[];
  wait: number;
  run?: string;
  source: string;
  port?: number;
  host?: string;
  allowHost?: string[];
  maxSessions?: number;
}

export function mcp(program: Command): void {
  program
    .command("mcp")
    .description("put the gate in front of an MCP server")
    .usage("--agent <name> [options] -- <command...>")
    .argument("[command...]", "starts the MCP server, which speaks on stdio")
    .requiredOption("--agent <name>", "whose calls these are", validName)
    .option("--version <name>", "the agent's version (default: default)", validName)
    .option("--policy <file>", "apply this policy first (default: the recorded one holds)")
    .option("--upstream <url>", "a streamable HTTP server, in place of a command")
    .option("--header-env <header=variable>", "send it this header, from the environment", repeated)
    .option("--wait <seconds>", "how long a held call waits for its answer", seconds, DEFAULT_WAIT_SECONDS)
    .option("--run <name>", "the run of every call (default: one for each session)", validName)
    .option("--source <name>", "tells apart servers whose tools share names", validName, "mcp")
    .option("--port <number>", "listen for streamable HTTP, in place of stdio; 0 takes any", portNumber)
    .option("--host <address>", "where to listen (default: 127.0.0.1)")
    .option("--allow-host <name>", "accept this name in Host and Origin", repeated)
    .option("--max-sessions <number>", `how many to keep (default: ${DEFAULT_MAX_SESSIONS})`, positiveInteger)
    .action(run);
}

async function run(command: string[], options: Options): Promise<void> {
  const target = await targetOf(command, options);
  if (options.port === undefined && (options.host ?? options.allowHost ?? options.maxSessions) !== undefined) {
    throw usageError("--host, --allow-host and --max-sessions need --port.");
  }
  // A client that goes away closes these pipes, and the calls under way must still be recorded.
  for (const stream of [process.stdout, process.stderr]) stream.removeAllListeners("error").on("error", () => {});
  const stopped = Promise.race([stopSignal(), new Promise((resolve) => process.on("SIGHUP", resolve))]);
  const log = (text: string): void => print([`rungs: ${text}`], process.stderr);
  await withRungs({ ...options, applying: options.policy }, async (rungs) => {
    const { wait, run, source, version } = options;
    const settings = { agent: rungs.agent(options.agent, { version }), wait, run, source, log };
    await (options.port === undefined ? onStdio : onHttp)(settings, target, options, stopped);
  }).catch((error: unknown) => {
    exitSoon();
    throw error;
  });
  void stopped.then(exitSoon);
}

/** Output that the client does not read would keep the process alive for ever. */
function exitSoon(): void {
  setTimeout(() => process.exit(), FLUSH_MS).unref();
}

async function onStdio(settings: ProxySettings, target: Target, options: Options, stopped: Promise<unknown>) {
  const { Handover } = await import("../../adapters/mcp/handover.js");
  const { proxyStdio } = await import("../../adapters/mcp/stdio.js");
  const ledger = options.url ?? options.db ?? (process.env.RUNGS_URL || process.env.RUNGS_DB);
  const setUp = [process.cwd(), ledger, options.agent, options.version, options.upstream ?? target];
  const handover = new Handover(setUp, settings.log);
  await proxyStdio(settings, target, { input: process.stdin, output: process.stdout, stopped, handover });
}

async function onHttp(settings: ProxySettings, target: Target, options: Options, stopped: Promise<unknown>) {
  const { proxyHttp } = await import("../../adapters/mcp/listener.js");
  const { port = 0, host = "127.0.0.1", allowHost: hosts = [], maxSessions = DEFAULT_MAX_SESSIONS } = options;
  const token = process.env.RUNGS_MCP_TOKEN?.trim() || undefined;
  const { url, close } = await proxyHttp(settings, target, { port, host, hosts, maxSessions, token });
  print([options.json ? JSON.stringify({ url }) : `The MCP proxy for ${options.agent} is at ${url}`]);
  await stopped;
  await close();
}

async function targetOf(command: string[], options: Options): Promise<Target> {
  const { upstream, headerEnv = [] } = options;
  if ((upstream === undefined) === (command.length === 0)) {
    throw usageError("Name one MCP server: its command after --, or its URL with --upstream.");
  }
  if (upstream === undefined && headerEnv.length > 0) throw usageError("--header-env needs --upstream.");
  const { checkTarget, headersFromEnv } = await import("../../adapters/mcp/open-upstream.js");
  const target =
    upstream === undefined ? { command } : { url: upstream, headers: headersFromEnv(headerEnv, process.env) };
  checkTarget(target);
  return target;
}

function seconds(text: string): number {
  const value = Number(/^(\d+(?:\.\d+)?)s?$/.exec(text)?.[1]);
  if (!(value <= MAX_WAIT_SECONDS))
    throw new InvalidArgumentError(`Give a number of seconds from 0 to ${MAX_WAIT_SECONDS}.`);
  return value;
}
