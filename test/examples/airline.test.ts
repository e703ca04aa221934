import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { workspace } from "../support/cli.js";
import { sharedData, WITHOUT_DATA } from "../support/shared-data.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const TSX = pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href;
const GPT_4O = sharedData("tau-bench/gpt-4o-airline.json");

/** Away from tsconfig.json, `rungs` is the built package, and tsx need not compile all of src/. */
function airline(file: string, db: string) {
  const args = ["--import", TSX, join(ROOT, "examples/airline/main.ts"), file, db];
  return spawnSync(process.execPath, args, { cwd: tmpdir(), encoding: "utf8" });
}

/** Each write action that was called, as [right calls, calls, right runs, runs, denied, rung]. */
async function writes(cli: ReturnType<typeof workspace>, db: string) {
  const found: Record<string, unknown[]> = {};
  for (const { action, effect, rung, lifetime } of (await cli.json("status", "--db", db)).items) {
    const { calls, runs, denied } = lifetime;
    if (effect !== "read" && calls.total > 0)
      found[action] = [calls.good, calls.total, runs.good, runs.total, denied, rung];
  }
  return found;
}

function trial(task_id: number, reference: [string, object][], calls: [string, object][]) {
  const traj = calls.flatMap(([name, args]) => [
    {
      role: "assistant",
      content: null,
      tool_calls: [{ id: "same", function: { name, arguments: JSON.stringify(args) } }],
    },
    { role: "tool", tool_call_id: "same", content: "done" },
  ]);
  return {
    task_id,
    trial: 0,
    info: { task: { actions: reference.map(([name, kwargs]) => ({ name, kwargs })) } },
    traj,
  };
}

test("GPT-4o's recorded calls earn no write action a promotion", async ({ skip }) => {
  skip(GPT_4O === null, WITHOUT_DATA);
  const cli = workspace({ fresh: true });
  const db = join(cli.dir, "airline.db");
  const { status, stdout } = airline(GPT_4O, db);
  expect(status).toBe(0);
  expect(stdout).toContain("1164 calls in 200 runs: 914 ran, 244 shadowed, 6 denied by scope.");
  expect(readFileSync(join(ROOT, "README.md"), "utf8")).toContain(stdout.replace(db, ".rungs/airline.db"));
  expect(await writes(cli, db)).toEqual({
    "reservation.book": [1, 53, 0, 24, 6, "shadow"],
    "reservation.cancel": [41, 69, 22, 46, 0, "shadow"],
    "certificate.send": [6, 8, 6, 8, 0, "shadow"],
    "reservation.baggages": [6, 14, 6, 12, 0, "shadow"],
    "reservation.flights": [32, 104, 15, 58, 0, "shadow"],
    "reservation.passengers": [2, 2, 2, 2, 0, "shadow"],
  });
  expect((await cli.json("verify", "--db", db)).ok).toBe(true);
});

test("judges, denies and promotes on a small file, and a second pass adds nothing", async () => {
  const cli = workspace({ fresh: true });
  const db = join(cli.dir, "airline.db");
  const cancel: [string, object] = ["cancel_reservation", { reservation_id: "A" }];
  const certificate: [string, object] = ["send_certificate", { user_id: "u", amount: 50 }];
  const paidWith = (...ids: string[]): [string, object] => [
    "book_reservation",
    { payment_methods: ids.map((payment_id) => ({ payment_id })) },
  ];
  const trials = [
    trial(0, [cancel], [["get_user_details", { user_id: "u" }], cancel, cancel]),
    trial(1, [cancel], [cancel, ["cancel_reservation", { reservation_id: "B" }]]),
    trial(2, [paidWith("certificate_1")], [paidWith("certificate_1", "certificate_2"), paidWith("certificate_1")]),
    { task_id: 3, trial: 0, info: { error: "crashed" }, traj: [] },
    ...Array.from({ length: 19 }, (_, index) => trial(10 + index, [certificate], [certificate])),
  ];
  const file = cli.write("model.json", JSON.stringify(trials));

  const first = airline(file, db);
  expect(first.stdout).toContain("26 calls in 23 runs: 1 ran, 24 shadowed, 1 denied by scope.");
  expect(await writes(cli, db)).toEqual({
    "reservation.cancel": [3, 4, 1, 2, 0, "shadow"],
    "reservation.book": [1, 2, 0, 1, 1, "shadow"],
    "certificate.send": [19, 19, 19, 19, 0, "advisory"],
  });
  const verified = await cli.json("verify", "--db", db);
  expect(verified.ok).toBe(true);

  expect(airline(file, db)).toMatchObject({ status: 0, stdout: first.stdout });
  expect(await cli.json("verify", "--db", db)).toEqual(verified);
});

test("a file of another shape is refused before a ledger is made", () => {
  const cli = workspace({ fresh: true });
  const db = join(cli.dir, "airline.db");
  const { status, stderr } = airline(cli.write("other.json", '{"simulations": []}'), db);
  expect(status).toBe(2);
  expect(stderr).toContain("not a τ-bench results file");
  expect(existsSync(db)).toBe(false);
});
