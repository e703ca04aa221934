// What must work wherever Rungs is installed.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export interface Place {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

const TIME_LIMIT = { timeout: 600_000, killSignal: "SIGKILL" } as const;
const TSC = fileURLToPath(new URL("../node_modules/.bin/tsc", import.meta.url));

/** Returns what the program printed, and throws if it fails. */
export async function run(place: Place, program: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(program, args, { ...place, ...TIME_LIMIT })).stdout;
}

async function download(url: URL): Promise<string> {
  const response = await fetch(url);
  assert.equal(response.status, 200, url.href);
  return response.text();
}

/** Starts a command that serves, fetches the console's page and each file that it names, and stops the command. */
async function expectConsole(place: Place, rungs: string, ...args: string[]): Promise<void> {
  const child = spawn(rungs, [...args, "--port", "0"], { ...place, ...TIME_LIMIT, stdio: "pipe" });
  const closed = once(child, "close");
  let errors = "";
  child.stderr.on("data", (text) => {
    errors += text;
  });
  try {
    let address: string | undefined;
    for await (const line of createInterface(child.stdout)) {
      address = line.match(/http:\/\/127\.0\.0\.1:\d+/)?.[0];
      if (address) break;
    }
    child.stdout.resume();
    assert.ok(address, `rungs ${args[0]} printed no address. ${errors}`);
    const page = await download(new URL(address));
    const files = [...page.matchAll(/(?:src|href)="(\.\/[^"]+)"/g)].map(([, name]) => new URL(name ?? "", address));
    assert.match(files.join(" "), /assets\/\S+\.js\b/);
    await Promise.all([...files, new URL("readyz", address)].map(download));
  } finally {
    child.kill();
  }
  assert.deepEqual(await closed, [0, null], errors);
}

export async function useCommand(place: Place, rungs: string): Promise<void> {
  await run(place, rungs, "init");
  await expectConsole(place, rungs, "serve", "--policy", "rungs.yaml");
  await expectConsole(place, rungs, "demo", "--no-open");
  writeFileSync(join(place.cwd, "results.csv"), "task,trial,outcome,action\nlate,1,good,refund\nlate,2,bad,refund\n");
  assert.match(await run(place, rungs, "board", "results.csv", "--html", "board.html"), /^refund +hold +1 +1\/2 /m);
}

const PROGRAM = `
import { open } from "rungs";
import "rungs/client";
import "rungs/evals";

const rungs = await open({ policy: "rungs.yaml" });
const refund = rungs.agent("support").guard("issue_refund", (args: { amount: number; currency: string }) => args.amount);
const result = await refund({ amount: 40, currency: "USD" });
console.log(result.status);
await rungs.close();

if (result.status === "executed") {
  result.value satisfies number;
  // @ts-expect-error The tool keeps its type.
  result.value satisfies string;
}
`;

/** Some parts load only for PostgreSQL or a judge, and would miss a dependency only then. */
const LOAD_EVERY_PART = `
import { readdirSync } from "node:fs";
const folder = new URL("lib/", import.meta.resolve("rungs"));
for (const name of readdirSync(folder)) await import(new URL(name, folder));
`;

/** Under the policy that `rungs init` wrote, with no peer installed. The declarations are checked too. */
export async function useLibrary(place: Place): Promise<void> {
  writeFileSync(join(place.cwd, "main.mts"), PROGRAM);
  await run(place, TSC, "main.mts", "--strict", "--module", "nodenext", "--target", "es2022");
  assert.equal(await run(place, "node", "main.mjs"), "shadowed\n");
  await run(place, "node", "--input-type=module", "--eval", LOAD_EVERY_PART);
}
