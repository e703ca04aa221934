import { copyFileSync, existsSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { open } from "rungs";
import { describe, expect, it, vi } from "vitest";
import { refused } from "../gate/helpers.js";
import { expectSound, scratchFolder } from "../support/world.js";
import { inProcesses, ledgerFile, opened, withFile } from "./helpers.js";

function copyOf(db) {
  const copy = join(scratchFolder(), "copy.db");
  copyFileSync(db, copy);
  return copy;
}

async function expectNoToolRuns(rungs, code) {
  const tool = vi.fn();
  await refused(rungs.agent("support").guard("issue_refund", tool)({}), code);
  expect(tool).not.toHaveBeenCalled();
}

describe("a file that is no usable ledger", () => {
  const foreign = (db) => {
    writeFileSync(db, "");
    withFile(db, "CREATE TABLE orders (id); INSERT INTO orders VALUES (1)");
  };
  it.each([
    ["text", (db) => writeFileSync(db, "version: 1\n"), "store_corrupt", /not a ledger/],
    ["half a ledger", (db) => truncateSync(db, 20_000), "store_corrupt", /damaged/],
    ["another program's database", foreign, "store_corrupt", /another program/],
    ["a newer schema", (db) => withFile(db, "INSERT INTO migrations VALUES ('future-1')"), "store_too_new", /Upgrade/],
  ])("%s is refused and left as it is", async (_, spoil, code, message) => {
    const db = copyOf(await ledgerFile());
    spoil(db);
    const before = readFileSync(db);
    await refused(open({ db }), code, message);
    expect(readFileSync(db).equals(before)).toBe(true);
  });

  it("names a folder, a path under a file and a missing ledger, and creates nothing", async () => {
    const folder = scratchFolder();
    await refused(open({ db: folder }), "invalid_input", /is a folder/);
    await refused(open({ db: join(await ledgerFile(), "rungs.db") }), "store_unavailable");
    await refused(open({ db: join(folder, "none.db"), create: false }), "not_found", /none\.db/);
    expect(existsSync(join(folder, "none.db"))).toBe(false);
  });
});

describe("close", () => {
  it("leaves everything in the main file", async () => {
    const db = await ledgerFile();
    expect(await (await opened(copyOf(db))).verify()).toMatchObject({ ok: true, events: 2 });
  });
});

describe("damage while it is open", () => {
  it.each([
    ["an upgrade by a newer release", "UPDATE head SET migrations = migrations + 1", "store_too_new"],
    ["a lost head", "DELETE FROM head", "store_corrupt"],
    ["a lost table", "DROP TABLE contents", "store_corrupt"],
    ["a head that was wound back", "UPDATE head SET seq = seq - 1", "store_corrupt"],
  ])("%s runs no tool", async (_, sql, code) => {
    const db = await ledgerFile();
    const rungs = await opened(db);
    withFile(db, sql);
    await expectNoToolRuns(rungs, code);
  });

  it("a damaged projection runs no tool until it is rebuilt", async () => {
    const db = await ledgerFile();
    withFile(db, "UPDATE standings SET doc = '{'");
    const rungs = await opened(db);
    await expectNoToolRuns(rungs, "store_corrupt");
    await rungs.rebuild();
    expect((await rungs.agent("support").decide({ tool: "issue_refund", args: {} })).verdict).toBe("execute");
  });

  it("arguments changed in the file after approval do not run", async () => {
    const call = { tool: "issue_refund", args: { amount: 10 } };
    const db = await ledgerFile({ refund: { start: "advisory" } }, async (rungs) => {
      await rungs.review((await rungs.agent("support").decide(call)).id, { answer: "approve" });
    });
    withFile(db, `UPDATE contents SET body = replace(body, '"amount":10', '"amount":900')`);
    expect((await (await opened(db)).agent("support").decide(call)).verdict).toBe("deny");
  });
});

describe("a full disk", () => {
  it("refuses calls, runs none of them, stays readable and loses nothing", async () => {
    const db = await ledgerFile();
    // In blocks of 512 bytes.
    const said = await inProcesses(1, "fill", db, { shell: "ulimit -f 1400" });
    const having = (field) => said.filter((fact) => field in fact);
    const answered = having("answered");
    expect(having("refused")).toMatchObject(
      Array(3).fill({ code: "store_unavailable", message: expect.stringMatching(/space/) }),
    );
    expect(having("ran").map(({ ran }) => ran)).toEqual(answered.map((fact) => fact.answered));
    expect(answered[1].unrecorded).toBe("store_unavailable");
    expect(having("readable")).toEqual([{ readable: answered.length }]);

    const rungs = await opened(db);
    expect((await rungs.listDecisions()).items).toMatchObject(
      answered.map(({ id, unrecorded }) => ({ id, state: unrecorded ? "released" : "succeeded" })),
    );
    await expectSound(rungs);
  });
});
