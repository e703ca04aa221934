import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { stringify } from "yaml";
import { workspace } from "../support/cli.js";

export const OUT = "suite.results.jsonl";

export const TOOLS = `
export const balance = (_, { state }) => state.paid;
export const pay = ({ amount }, { state }) => ({ paid: (state.paid += amount) });
`;

/** Makes the calls that its input lists, and replies with what it was told. */
const SCRIPTED = `
export default async ({ input }, call) => {
  const replies = [];
  for (const [tool, args, key] of input) replies.push(await call(tool, args, key));
  return replies;
};
`;

export const PAY = ["pay", { amount: 10 }];

export function task(name: string, fields: object = {}) {
  return { name, input: [PAY], checks: { paid: "state.paid == 10" }, ...fields };
}

export function policy(pay: object = {}, agent: object = {}, top: object = {}) {
  const actions = {
    read: { tools: ["balance"], effect: "read" },
    pay: { tools: ["pay"], effect: "irreversible", ...pay },
  };
  return stringify({ agents: { clerk: { actions, ...agent } }, ...top });
}

/** A folder with a suite, its tools, a policy and a scripted agent. */
export function bench(suite: object = {}) {
  const cli = workspace();
  const writeSuite = (fields: object) => {
    const base = { agent: { module: "agent.mjs" }, tools: "tools.mjs", k: 1, state: { paid: 0 }, tasks: [task("a")] };
    cli.write("suite.yaml", stringify({ ...base, ...fields }));
  };
  writeSuite(suite);
  cli.write("tools.mjs", TOOLS);
  cli.write("agent.mjs", SCRIPTED);
  cli.write("rungs.yaml", policy());
  const args = ["trials", "suite.yaml", "--policy", "rungs.yaml"];
  const read = (name: string) => (existsSync(join(cli.dir, name)) ? readFileSync(join(cli.dir, name), "utf8") : "");
  const lines = (name: string) => read(name).split("\n").slice(0, -1);
  const rows = (name = OUT) =>
    lines(name)
      .map((line) => JSON.parse(line))
      .sort((a, b) => Number(a.task > b.task) - Number(a.task < b.task) || a.trial - b.trial);
  async function trials(...more: string[]) {
    await cli.text(...args, ...more);
    return rows();
  }
  return { ...cli, args, writeSuite, read, lines, rows, trials };
}

export function callsOf(row: { steps: object[] }) {
  return row.steps.filter((step) => "tool" in step);
}

/** What the scripted agent was told of each call. */
export function repliesOf(row: { steps: { text?: string }[] }) {
  return JSON.parse(row.steps.at(-1)?.text ?? "");
}

export function eventually(check: () => void) {
  return vi.waitFor(check, { timeout: 25_000, interval: 50 });
}

/** A process that has died, and that nobody has reaped yet, is not running. */
export function expectEnded(pids: string[]) {
  expect(pids).not.toEqual([]);
  const states = () => spawnSync("ps", ["-o", "stat=", "-p", pids.join(",")], { encoding: "utf8" }).stdout;
  return eventually(() => expect(states()).not.toMatch(/^\s*[^Z\s]/m));
}

export async function serve(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}
