import { expect, it } from "vitest";
import { drawHoldout } from "../../src/features/board/holdout.js";
import { codesOf, desk, refund, tasks } from "./desk.js";

const KEY = "a key that only this test knows";
const MONTH = 30 * 86_400_000;

function withHoldout(share) {
  const { results, run } = desk({ top: `board: { holdout: { share: ${share}, period: 3650d } }` });
  return async (rows, key = KEY) => {
    const args = ["board", results(rows), "--policy", "policy.yaml", "--k", "1", "--json"];
    const { stdout, stderr } = await run(args, { env: { RUNGS_HOLDOUT_KEY: key } });
    return stdout ? JSON.parse(stdout) : stderr;
  };
}

it("rests reliability on the holdout alone, and ungated calls on every task", async () => {
  const board = withHoldout(0.5);
  const rows = tasks(40, "g");
  const drawn = (await board(rows)).systems[0].tasks;
  const changed = (held, change) => {
    const { task } = drawn.find(({ holdout }) => holdout === held);
    return rows.map((row) => (row.task === task ? { ...row, ...change } : row));
  };
  expect((await board(changed(false, { outcome: "bad" }))).verdict).toBe("promote");
  expect(codesOf((await board(changed(true, { outcome: "bad" }))).actions[0])).toEqual(["failed"]);
  expect(codesOf((await board(changed(false, { steps: [refund(900)] }))).actions[0])).toEqual(["ungated"]);
});

it("holds on an empty holdout and without the key, and refuses a key that could be guessed", async () => {
  const board = withHoldout(0.01);
  const rows = tasks(40, "g");
  const open = (await board(rows)).systems[0].tasks.filter(({ holdout }) => !holdout).map(({ task }) => task);
  expect(codesOf((await board(rows.filter(({ task }) => open.includes(task)))).actions[0])).toEqual(["no_tasks"]);
  expect(codesOf((await board(rows, "")).actions[0])).toEqual(["no_key"]);
  expect(await board(rows, "secret")).toContain("short enough to guess");
});

it("draws its share in every period, keeps part of the last, and depends on the key", () => {
  const all = Array.from({ length: 3000 }, (_, id) => ({ suite: null, id: String(id) }));
  const drawnAt = (now, key = KEY) =>
    all.filter(drawHoldout({ share: 0.3, period_ms: MONTH, keep: 0.5 }, key, now).includes);
  const shared = (one, other) => one.filter((task) => other.includes(task)).length / one.length;
  const now = Date.UTC(2026, 5, 1);
  const [first, next] = [drawnAt(now), drawnAt(now + MONTH)];
  for (const drawn of [first, next]) expect(drawn.length / all.length).toBeCloseTo(0.3, 1);
  // Half keep their side, and three in ten of the rest are drawn again.
  expect(shared(first, next)).toBeCloseTo(0.65, 1);
  expect(shared(first, drawnAt(now, `${KEY}!`))).toBeCloseTo(0.3, 1);
});
