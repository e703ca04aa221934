import { spawn } from "node:child_process";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { open } from "../../src/index.js";
import { ownCluster, sql } from "../support/postgres.js";
import { V8_FLAGS } from "../support/v8-flags.js";
import { MINUTE, scratchFolder } from "../support/world.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Compiled once, since it is started four times. */
async function compiledExample() {
  const folder = scratchFolder();
  const [source, outfile] = [join(ROOT, "examples/dbos/main.ts"), join(folder, "main.mjs")];
  const built = pathToFileURL(join(ROOT, "dist/index.js")).href;
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"), "junction");
  await build({
    entryPoints: [source],
    outfile,
    bundle: true,
    format: "esm",
    packages: "external",
    alias: { rungs: built },
    define: { "import.meta.url": JSON.stringify(pathToFileURL(source)) },
  });
  return outfile;
}

test("a DBOS workflow that is killed at a hold, after a tool and inside one has each effect once", async () => {
  const { url } = await ownCluster({ fsync: "off" });
  let ahead = 0;
  const rungs = await open({ db: url, clock: () => Date.now() + ahead });
  onTestFinished(() => rungs.close());
  const main = await compiledExample();

  function start(...args) {
    const child = spawn(process.execPath, [...V8_FLAGS, main, "812", ...args], { env: { DATABASE_URL: url } });
    onTestFinished(() => void child.kill("SIGKILL"));
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
    const says = (text) => expect.poll(() => output, { timeout: MINUTE }).toContain(text);
    return { child, says, ended: once(child, "close") };
  }
  const latest = async () => (await rungs.listDecisions({ order: "newest" })).items[0];
  const steps = async () => JSON.stringify(await sql(url, "SELECT output FROM dbos.operation_outputs"));
  const refunds = () => sql(url, "SELECT * FROM public.example_refunds");

  const held = start();
  await held.says("issue_refund is held");
  await expect.poll(steps, { timeout: MINUTE }).toContain("waiting");
  held.child.kill("SIGKILL");
  await held.ended;
  expect(await refunds()).toEqual([]);
  await rungs.review((await latest()).id, { answer: "approve" });

  expect(await start("--crash", "after-refund").ended).toEqual([null, "SIGKILL"]);
  expect(await refunds()).toHaveLength(1);
  expect(await steps()).not.toContain("done");

  expect(await start("--crash", "in-notice").ended).toEqual([null, "SIGKILL"]);
  const last = start();
  await last.says("Nobody knows whether send_notice took effect");
  ahead = 2 * MINUTE;
  await rungs.settle((await latest()).id, { status: "succeeded" });
  await last.says("Order 812 was refunded. The customer was told.");
  expect(await last.ended).toEqual([0, null]);

  expect(await refunds()).toEqual([{ id: 1, order_id: "812", cents: 4000 }]);
  // The refund's id reached the notice only through the result that Rungs recorded.
  expect(await sql(url, "SELECT * FROM public.example_notices")).toEqual([{ order_id: "812", refund: 1 }]);
  expect((await rungs.listDecisions()).items).toHaveLength(2);
});
