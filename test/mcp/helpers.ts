import { mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { open } from "rungs";
import { expect, onTestFinished, vi } from "vitest";
import { COMMAND, workspace } from "../support/cli.js";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
export const FILESYSTEM = path("../../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
export const SCRIPTED = [process.execPath, path("scripted-server.js")];
export const STATELESS = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientInfo": { name: "test", version: "1" },
  "io.modelcontextprotocol/clientCapabilities": {},
};

export const POLICY = `
version: 1
bars: { default: { min_review: 0s } }
agents:
  coder:
    actions:
      look: { tools: [read_*, list_*, seen, env, redefine], effect: read }
      edit: { tools: [write_file], effect: reversible }
      move: { tools: [move_file, pay, slow_pay, confirm_pay], effect: irreversible, start: advisory }
      free: { tools: [echo, die, hang, fail, ask, task, deploy], effect: irreversible, start: autonomous, redact: [card] }
`;

export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 10 });

/** A folder with a ledger, an operator's handle on it, and a place for server-filesystem to write. */
export async function desk() {
  const cli = workspace();
  const db = join(cli.dir, "rungs.db");
  const rungs = await open({ db, policy: cli.write("rungs.yaml", POLICY) });
  onTestFinished(() => rungs.close());
  const files = join(realpathSync(cli.dir), "files");
  mkdirSync(files);
  const env = { XDG_STATE_HOME: join(cli.dir, "state") };
  const decisions = async (query = {}) => (await rungs.listDecisions(query)).items;
  const held = () =>
    eventually(async () => {
      const [hold] = await decisions({ state: "held" });
      expect(hold).toBeDefined();
      return hold;
    });
  const mcp = (...args) => ["mcp", "--agent", "coder", ...(args.includes("--url") ? [] : ["--db", db]), ...args];
  const launch = (...args) => ({ command: process.execPath, args: [COMMAND, ...mcp(...args)], env, cwd: cli.dir });
  const start = (args, more = {}) => cli.start(mcp(...args), { ...env, ...more });
  const states = async () => (await decisions()).map(({ state }) => state);
  return { cli, db, rungs, files, decisions, states, held, launch, start };
}

/** Speaks to a proxy on stdio, line by line. */
export function wire({ child, output, finished }) {
  let last = 0;
  const lines = () => output.stdout.split("\n").slice(0, -1);
  const messages = () => lines().map((line) => JSON.parse(line));
  const write = (text) => child.stdin.write(Buffer.concat([Buffer.from(text), Buffer.from("\n")]));
  const send = (message) => write(JSON.stringify({ jsonrpc: "2.0", ...message }));
  const reply = (id) =>
    eventually(() => {
      const found = messages().find((message) => message.id === id && !message.method);
      expect(found, output.stderr).toBeDefined();
      return found;
    });
  const request = (method, params, id = `r${++last}`) => {
    send({ id, method, params });
    return reply(id);
  };
  const call = (name, args = {}, more = {}) => request("tools/call", { name, arguments: args, ...more });
  /** The lines that the scripted server has read, but for listings and for these questions. */
  const seen = async () => (await request("test/seen")).result.lines;
  return { child, output, finished, lines, messages, write, send, reply, request, call, seen };
}

export const textOf = (result) => result.content.map(({ text }) => text).join("\n");
