// Runs the MCP conformance suite against a server, directly and through `rungs mcp`, and compares every check.
// The suite needs Node 22. Usage: tsx scripts/mcp-conformance.ts [FOLDER], where a named folder is kept for next time.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { freePort } from "./postgres-cluster.js";

const PACKAGES = [
  "stable@npm:@modelcontextprotocol/conformance@0.1.16",
  "alpha@npm:@modelcontextprotocol/conformance@0.2.0-alpha.12",
  "@modelcontextprotocol/server-everything@2026.8.31",
];
const POLICY = `version: 1
agents:
  suite:
    actions:
      any: { tools: ["*"], effect: read }
`;
/** The proxy checks Host and Origin and keeps sessions itself, so it passes these whether or not the server does. */
const PROXYS_OWN = /: (localhost-host-rebinding-rejected|server-session-terminated-returns-404)$/;
/** server-everything has no option for its address. */
const LOOPBACK = `const { Server } = require("node:net");
const { listen } = Server.prototype;
Server.prototype.listen = function (port, ...rest) { return listen.call(this, Number(port), "127.0.0.1", ...rest); };
`;

if (Number.parseInt(process.versions.node, 10) < 22) {
  console.error("error: The conformance suite needs Node 22 or later.");
  process.exit(2);
}
const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const kept = process.argv[2];
const folder = kept ? resolve(kept) : mkdtempSync(join(tmpdir(), "rungs-conformance-"));
const installed = (path: string): string => join(folder, "node_modules", path, "dist/index.js");
const everything = installed("@modelcontextprotocol/server-everything");
const onLoopback = ["--require", join(folder, "loopback.cjs"), everything, "streamableHttp"];
const stateless = ["--import", import.meta.resolve("tsx"), here("mcp-conformance-server.ts")];

/** With `stdio`, the proxy starts the server itself. The direct run is over HTTP, which is all that the suite speaks. */
const CASES = [
  { name: "0.1.16, server-everything", suite: "stable", flags: ["--suite", "all"], server: onLoopback },
  {
    name: "alpha, 2025-11-25, server-everything",
    suite: "alpha",
    flags: ["--suite", "all", "--spec-version", "2025-11-25"],
    server: onLoopback,
  },
  {
    name: "alpha, 2026-07-28, a server on the SDK",
    suite: "alpha",
    flags: ["--suite", "all", "--spec-version", "2026-07-28"],
    server: stateless,
  },
  {
    name: "alpha, tasks, a server on the SDK",
    suite: "alpha",
    flags: ["--scenario", "tasks-lifecycle"],
    server: stateless,
  },
  {
    name: "0.1.16, server-everything on stdio",
    suite: "stable",
    flags: ["--suite", "all"],
    server: onLoopback,
    stdio: [everything],
  },
  {
    name: "alpha, 2026-07-28, a server on the SDK on stdio",
    suite: "alpha",
    flags: ["--suite", "all", "--spec-version", "2026-07-28"],
    server: stateless,
    stdio: stateless,
  },
];

const running = new Set<ChildProcess>();

function start(args: string[], env: NodeJS.ProcessEnv = {}): ChildProcess {
  // One of server-everything's tools fetches a URL, from any domain unless it is told otherwise.
  const child = spawn(process.execPath, args, {
    cwd: folder,
    stdio: "ignore",
    env: { ...process.env, GZIP_ALLOWED_DOMAINS: "localhost", ...env },
  });
  running.add(child.on("exit", () => running.delete(child)));
  return child;
}

async function serving(begin: (port: string) => ChildProcess): Promise<string> {
  const port = String(await freePort());
  const child = begin(port);
  const url = `http://127.0.0.1:${port}/mcp`;
  while (!(await fetch(url, { method: "HEAD" }).catch(() => null))) {
    if (!running.has(child)) throw new Error(`${child.spawnargs.join(" ")} did not start.`);
    await sleep(100);
  }
  return url;
}

async function stopAll(): Promise<void> {
  await Promise.all([...running].map((child) => child.kill() && once(child, "exit")));
}

/** The statuses of each check, by scenario and id. */
async function checksAt(url: string, suite: string, flags: string[], results: string): Promise<Map<string, string>> {
  rmSync(results, { recursive: true, force: true });
  await once(start([installed(suite), "server", "--url", url, "--output-dir", results, ...flags]), "exit");
  const checks = new Map<string, string>();
  for (const run of readdirSync(results)) {
    const found: { id: string; status: string }[] = JSON.parse(readFileSync(join(results, run, "checks.json"), "utf8"));
    for (const { id, status } of found.filter((check) => check.status !== "INFO")) {
      const name = `${run.replace(/^server-|-\d{4}-\d\d-\d\dT.*/g, "")}: ${id}`;
      let unique = name;
      for (let repeat = 2; checks.has(unique); repeat++) unique = `${name} (${repeat})`;
      checks.set(unique, status);
    }
  }
  return checks;
}

async function compare({ name, suite, flags, server, stdio }: (typeof CASES)[number], index: number): Promise<boolean> {
  const onHttp = (PORT: string): ChildProcess => start(server, { PORT });
  const direct = await checksAt(await serving(onHttp), suite, flags, join(folder, `results/${index}-direct`));
  await stopAll();
  const upstream = stdio ? ["--", process.execPath, ...stdio] : ["--upstream", await serving(onHttp)];
  const proxy = [here("../dist/rungs.js"), "mcp", "--agent", "suite", "--db", ":memory:", "--policy", "rungs.yaml"];
  const url = await serving((port) => start([...proxy, "--port", port, ...upstream]));
  const proxied = await checksAt(url, suite, flags, join(folder, `results/${index}-proxied`));
  await stopAll();

  const passed = (checks: Map<string, string>): number =>
    [...checks.values()].filter((each) => each === "SUCCESS").length;
  const differing = [...new Set([...direct.keys(), ...proxied.keys()])].filter(
    (check) => direct.get(check) !== proxied.get(check),
  );
  console.log(
    `${name}: ${passed(direct)} of ${direct.size} pass directly, and ${passed(proxied)} of ${proxied.size} proxied`,
  );
  for (const check of differing)
    console.log(`  ${check}: ${direct.get(check) ?? "absent"} directly, ${proxied.get(check) ?? "absent"} proxied`);
  const stricter = (check: string): boolean => PROXYS_OWN.test(check) && proxied.get(check) === "SUCCESS";
  return passed(direct) > 0 && differing.every(stricter);
}

try {
  mkdirSync(folder, { recursive: true });
  if (!existsSync(everything)) {
    execFileSync("npm", ["install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", ...PACKAGES], {
      stdio: "inherit",
    });
  }
  writeFileSync(join(folder, "rungs.yaml"), POLICY);
  writeFileSync(join(folder, "loopback.cjs"), LOOPBACK);
  for (const [index, each] of CASES.entries()) if (!(await compare(each, index))) process.exitCode = 1;
} finally {
  await stopAll();
  if (!kept) rmSync(folder, { recursive: true, force: true });
}
