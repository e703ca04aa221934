import { readdirSync, readFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, test } from "vitest";
import { workspace } from "../support/cli.js";
import { POLICY, shop } from "./shop.js";

test("a sound ledger verifies, and rebuilds to the same standings", async () => {
  const cli = await shop();
  await cli.goodNotes(19);
  await cli.rungs.promote({ agent: "support", action: "note.add" });
  const before = await cli.rungs.listStandings();
  const verified = await cli.json("verify");
  expect(verified).toMatchObject({ ok: true, first_bad: null });
  expect(verified.events).toBeGreaterThan(38);
  expect(await cli.text("rebuild")).toBe(`Rebuilt from ${verified.events} events.\n`);
  expect((await cli.json("status")).items).toEqual(before.items);
  expect(await cli.text("verify")).toMatch(new RegExp(`The ledger verifies[\\s\\S]*${verified.head}`));
});

test("a ledger that lost an event fails verify, and the receipt that rested on it does not recompute", async () => {
  const cli = await shop();
  await cli.goodNotes(19);
  const receipt = await cli.rungs.promote({ agent: "support", action: "note.add" });
  const lost = receipt.event - 5;
  const database = new DatabaseSync(cli.db);
  database.prepare("DELETE FROM events WHERE seq = ?").run(lost);
  database.close();
  expect(await cli.run(["verify"])).toMatchObject({ code: 1, stdout: expect.stringContaining(`event ${lost}`) });
  expect(await cli.run(["rebuild"])).toMatchObject({ code: 1, stderr: expect.stringContaining("nothing was rebuilt") });
  expect(await cli.run(["receipt", receipt.id])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("does not recompute"),
  });
});

test("a file that is no ledger is bad input, but to verify it is a failed check", async () => {
  const cli = workspace();
  cli.write("notes.db", "These are notes, not a database.\n".repeat(100));
  expect(await cli.refusal("status", "--db", "notes.db")).toContain("notes.db");
  const { code, stdout } = await cli.run(["verify", "--db", "notes.db", "--json"]);
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ ok: false, events: 0 });
});

test("an empty file is no ledger, and is left as it is until a policy is applied", async () => {
  const cli = workspace();
  const db = cli.write("empty.db", "");
  for (const command of ["verify", "status"]) expect(await cli.refusal("--db", db, command)).toContain("is empty");
  expect(readFileSync(db)).toHaveLength(0);
  expect(readdirSync(cli.dir)).toEqual(["empty.db"]);
  cli.write("rungs.yaml", POLICY);
  expect(await cli.json("--db", db, "apply")).toMatchObject({ changed: true });
});

test("a folder or an empty --db is bad input", async () => {
  const cli = workspace();
  expect(await cli.refusal("--db", cli.dir, "status")).toContain("is a folder");
  expect(await cli.refusal("--db", "", "status")).toContain("--db is empty");
});

test("without USER, the system says who is acting", async () => {
  const cli = workspace();
  cli.write("rungs.yaml", POLICY);
  await cli.run(["apply"], { env: { USER: "", USERNAME: "" } });
  let expected = `uid-${process.getuid?.()}`;
  try {
    expected = userInfo().username;
  } catch {
    // The tests run under a number with no passwd entry.
  }
  expect((await cli.json("policy")).by).toBe(expected);
});

test("keeps a new ledger's own folder out of git", async () => {
  const cli = workspace();
  await cli.text("init");
  await cli.text("apply");
  expect(readFileSync(join(cli.dir, ".rungs/.gitignore"), "utf8")).toBe("*\n");
});
