import { execFile } from "node:child_process";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, onTestFinished, test } from "vitest";
import { open } from "../../src/index.js";
import { scratchFolder } from "../support/world.js";

const MAIN = fileURLToPath(new URL("../../examples/migration/main.ts", import.meta.url));
const TSX = pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href;

test("one migration recovers and repeats no write, and the other gives up and leaves nothing", async () => {
  const cwd = scratchFolder();
  const { stdout } = await promisify(execFile)(process.execPath, ["--import", TSX, MAIN, "."], { cwd, env: {} });
  expect(stdout).toMatch(
    /interrupted: .*, prices \(8 rows\).*slip in segment 2.*waiting: .*legacy_prices.*completed: .*gave_up: /s,
  );

  const column = (file, query) => {
    const shop = new DatabaseSync(join(cwd, file));
    onTestFinished(() => shop.close());
    return shop.prepare(query).all().flatMap(Object.values);
  };
  expect(column("north.db", "SELECT cents FROM prices ORDER BY id")).toEqual([
    450, 1999, 120000, 35, 7200, 810, 64025, 300,
  ]);
  expect(column("north.db", "SELECT name FROM sqlite_schema")).toEqual(["prices"]);
  expect(column("south.db", "SELECT name FROM sqlite_schema")).toEqual(["legacy_prices"]);

  const rungs = await open({ db: join(cwd, "rungs.db") });
  onTestFinished(() => rungs.close());
  const writes = async (run) =>
    (await rungs.listDecisions({ agent: "migrator", run })).items
      .filter(({ effect }) => effect !== "read")
      .map(({ tool }) => tool)
      .join(" ");
  expect(await writes("north")).toBe(
    "create_table insert_prices delete_prices insert_prices insert_prices drop_legacy",
  );
  expect(await writes("south")).toBe("create_table insert_prices insert_prices delete_prices delete_prices drop_table");
  expect((await rungs.getRun("migrator", "south")).handoff).toMatchObject({ cause: "gave_up", evidence: [] });
});
