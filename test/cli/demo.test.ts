import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { simulate } from "../../src/cli/demo/simulate.js";
import { workspace } from "../support/cli.js";

const CHANGES = [
  { from: "shadow", to: "advisory", cause: "evidence", by: "lead" },
  { from: "advisory", to: "assisted", cause: "evidence", by: "lead" },
  { from: "assisted", to: "autonomous", cause: "evidence", by: "lead" },
  { from: "autonomous", to: "assisted", cause: "cusum", by: null },
].map((change) => ({ ...change, recomputation: { ok: true } }));

test.each(["2026-03-01T00:01:00Z", "2026-07-15T23:59:00Z"])("tells the whole story when run at %s", async (now) => {
  const story = await simulate(":memory:", Date.parse(now));
  expect(story.receipts).toMatchObject(CHANGES);
  expect(story.moments.map(({ kind }) => kind)).toEqual([
    "shadowed",
    "edited",
    "scope",
    "alone",
    "approve_if",
    "limit",
    "regressed",
    "mended",
  ]);
  expect(story.standings.find(({ action }) => action === "order.cancel")?.rung).toBe("shadow");
  expect(story.verification.ok).toBe(true);
  // The demo's promise of always reaching a demotion rests on these days being left for the audit.
  expect(story.days.length - (story.moments.find(({ kind }) => kind === "regressed")?.day ?? 28)).toBeGreaterThan(7);
});

test("the shop paid exactly the refunds that a new ledger released, and an existing one is left alone", async () => {
  const cli = workspace();
  cli.write("rungs.yaml", "version: 1\nagents: { mine: { actions: {} } }\n");
  await cli.text("apply", "--db", ".rungs/demo.db");
  const before = await cli.json("verify", "--db", ".rungs/demo.db");
  const { db, shop } = await cli.json("demo");
  expect(db).toBe(".rungs/demo-2.db");
  expect(await cli.json("verify", "--db", ".rungs/demo.db")).toEqual(before);

  const { items } = await cli.json("--db", db, "decisions", "--action", "refund.issue", "--limit", "1000");
  const count = (...states: string[]) => items.filter(({ state }: { state: string }) => states.includes(state)).length;
  expect(shop.refunds_by_agent).toBe(count("succeeded", "unknown"));
  expect(shop.refunds_by_people).toBe(count("shadowed"));
  expect(shop.underpaid).toBeGreaterThanOrEqual(4);
});

test("says what is scripted, prints receipts, and suggests commands that work", async () => {
  const cli = workspace();
  const { code, stdout } = await cli.run(["demo"], { env: { RUNGS_DB: "real.db" } });
  expect(code).toBe(0);
  expect(stdout).toContain("model is scripted");
  expect(stdout.match(/Recomputed from .* it holds/g)).toHaveLength(2);
  expect(existsSync(join(cli.dir, "real.db"))).toBe(false);

  const suggested = [...stdout.matchAll(/^ {2}rungs (--db [^#\n]*)/gm)].map(([, words = ""]) =>
    words.trim().split(" "),
  );
  expect(suggested.length).toBeGreaterThan(5);
  for (const words of suggested) expect(await cli.run(words)).toMatchObject({ code: 0, stderr: "" });
  const { items } = await cli.json("--db", ".rungs/demo.db", "decisions", "--state", "held", "--since", "10m");
  expect(items).toHaveLength(3);
  expect(Date.parse(items[2].time)).toBeLessThan(Date.now());
});

test("never writes to a file that exists", async () => {
  const cli = workspace();
  const mine = cli.write("mine.db", "precious");
  expect(await cli.refusal("demo", "--db", "mine.db")).toContain("exists");
  expect(await cli.refusal("demo", "--db", "mine.db/under.db")).toContain("Cannot write");
  expect(readFileSync(mine, "utf8")).toBe("precious");
});
