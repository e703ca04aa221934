import { DatabaseSync } from "@photostructure/sqlite";
import { expect, test } from "vitest";
import { workspace } from "../support/cli.js";
import { shop } from "./shop.js";

test("a sound ledger verifies, and rebuilds to the same standings", async () => {
  const cli = await shop();
  await cli.goodNotes(19);
  await cli.rungs.promote({ agent: "support", action: "note.add" });
  const before = await cli.rungs.listStandings();
  const verified = await cli.json("verify");
  expect(verified).toMatchObject({ ok: true, first_bad: null });
  expect(verified.events).toBeGreaterThan(38);
  expect(await cli.text("rebuild")).toBe(`Rebuilt from ${verified.events} events.\n`);
  expect(await cli.json("status")).toEqual(before);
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
