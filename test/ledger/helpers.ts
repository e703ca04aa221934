import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { DatabaseSync } from "@photostructure/sqlite";
import { open } from "rungs";
import { onTestFinished } from "vitest";
import { policyText, scratchFolder } from "../support/world.js";

const WORKER = fileURLToPath(new URL("worker.js", import.meta.url));

export async function opened(db, options = {}) {
  const rungs = await open({ db, ...options });
  onTestFinished(() => rungs.close());
  return rungs;
}

/** The path of a closed ledger with a policy, after `fill` has used it. */
export async function ledgerFile(policy = { refund: { start: "autonomous" } }, fill = async (_rungs) => {}) {
  const db = join(scratchFolder(), "rungs.db");
  const rungs = await open({ db });
  await rungs.applyPolicy({ text: policyText(policy) });
  await fill(rungs);
  await rungs.close();
  return db;
}

/** Works on the file directly, as someone who can write it could. */
export function withFile(db, work) {
  const database = new DatabaseSync(db);
  const query = (sql, ...parameters) => database.prepare(sql).all(...parameters);
  try {
    return typeof work === "string" ? database.exec(work) : work(query);
  } finally {
    database.close();
  }
}

/** Starts a job of worker.js in a real process. It opens the ledger, and then waits for `go`. */
export function startWorker(job, db, { shell = "" } = {}) {
  const child = spawn("sh", ["-c", `${shell}\nexec "$@"`, "sh", process.execPath, WORKER, job, db], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const said = [];
  const lines = createInterface({ input: child.stdout });
  const ended = once(child, "close");
  const ready = Promise.race([
    once(lines, "line"),
    ended.then(() => Promise.reject(new Error(`${job} did not start`))),
  ]);
  lines.on("line", (line) => line !== "ready" && said.push(JSON.parse(line)));
  return { child, said, ready, ended, go: () => child.stdin.end() };
}

/** Runs a job in several processes that start together, and returns what they said. */
export async function inProcesses(count, job, db, options = {}) {
  const workers = Array.from({ length: count }, () => startWorker(job, db, options));
  await Promise.all(workers.map(({ ready }) => ready));
  for (const worker of workers) worker.go();
  for (const [code] of await Promise.all(workers.map(({ ended }) => ended))) {
    if (code !== 0) throw new Error(`${job} exited with ${code}`);
  }
  return workers.flatMap(({ said }) => said);
}
