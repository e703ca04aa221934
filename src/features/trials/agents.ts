import * as http from "node:http";
import * as https from "node:https";
import type { Readable } from "node:stream";
import type { Json } from "../../api/common.js";
import { messageOf } from "../../api/errors.js";
import { boundedText } from "../../formats/bounded-text.js";
import { shortened } from "../../policy/wording.js";
import { launch } from "../../processes/launch.js";
import { hosting } from "./hosting.js";
import type { LoadedSuite } from "./load.js";
import type { AgentUnderTest } from "./suite.js";

const MAX_REPLY_BYTES = 1024 * 1024;
const TOO_LONG = "The agent's reply is over the limit of 1 MiB.";

/** All that an agent is told. The task's name is left out, since it would give a fault away. */
export interface AgentRequest {
  input: Json;
  tools: string[];
  tools_url: string;
  trial: number;
  /** New for each trial, and the same when the agent is started again after an interruption. */
  conversation: string;
  traceparent: string;
}

/** Makes a command of a module. What the module logs goes to standard error, so that it is not taken for the reply. */
const HOST = `
const reply = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);
const crash = (error) => process.stderr.write(String(error?.stack ?? error), () => process.exit(1));
process.once("beforeExit", () => crash("Its promise never settled."));
(async () => {
  const request = await require("node:stream/consumers").json(process.stdin);
  const { default: agent } = await import(process.argv[1]);
  if (typeof agent !== "function") throw "The module's default export must be a function.";
  const call = async (tool, args, key) =>
    (await fetch(request.tools_url, { method: "POST", body: JSON.stringify({ tool, args, key }) })).json();
  const value = await agent(request, call);
  reply(typeof value === "string" ? value : (JSON.stringify(value) ?? ""), () => process.exit(0));
})().catch(crash);
`;

/** Runs the agent once and returns its reply. Throws if it crashes, and ends it when `signal` is aborted. */
export function askAgent(suite: LoadedSuite, request: AgentRequest, signal: AbortSignal): Promise<string> {
  return suite.agent.kind === "url" ? post(suite.agent, request, signal) : execute(suite, request, signal);
}

async function execute({ agent, folder }: LoadedSuite, request: AgentRequest, signal: AbortSignal): Promise<string> {
  const done = new AbortController();
  const shell = agent.kind === "command";
  const { child, ended } = launch(
    shell ? agent.target : process.execPath,
    shell ? [] : hosting(HOST, folder, agent.target),
    { shell, cwd: folder, env: { TRACEPARENT: request.traceparent } },
    AbortSignal.any([signal, done.signal]),
  );
  try {
    // An agent need not read its input.
    child.stdin?.on("error", () => {}).end(`${JSON.stringify(request)}\n`);
    const reply = await boundedText(child.stdout as Readable, MAX_REPLY_BYTES);
    if (reply === null) throw new Error(TOO_LONG);
    const failure = await ended;
    if (failure !== null) throw new Error(`The agent ${failure}`);
    return reply;
  } finally {
    done.abort();
    await ended;
  }
}

/** Not `fetch`, which gives up on a silent server after five minutes whatever the time-out. */
async function post(
  { target: url, token_env }: AgentUnderTest,
  request: AgentRequest,
  signal: AbortSignal,
): Promise<string> {
  const headers: http.OutgoingHttpHeaders = { "content-type": "application/json", traceparent: request.traceparent };
  if (token_env !== null) headers.authorization = `Bearer ${process.env[token_env]?.trim()}`;
  const [status, reply] = await new Promise<http.IncomingMessage>((resolve, reject) => {
    (/^https/i.test(url) ? https : http)
      .request(url, { method: "POST", headers, signal, agent: false }, resolve)
      .on("error", reject)
      .end(JSON.stringify(request));
  })
    .then(async (response) => [response.statusCode ?? 0, await boundedText(response, MAX_REPLY_BYTES)] as const)
    .catch((error: NodeJS.ErrnoException) => {
      throw new Error(`The agent's endpoint gave no reply: ${messageOf(error) || error.code}`);
    });
  if (reply === null) throw new Error(TOO_LONG);
  if (status >= 300) throw new Error(`The agent's endpoint answered ${status}: ${shortened(reply.trim(), 2000)}`);
  return reply;
}
