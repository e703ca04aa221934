import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { open } from "rungs";
import { describe, expect, it } from "vitest";
import { scratchFolder, world } from "../support/world.js";
import { APPROVE, refused } from "./helpers.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const AUTONOMOUS = { refund: { start: "autonomous" } };

describe("guard", () => {
  it("shows the reviewer the arguments as the tool's schema will make them", async () => {
    const w = await world({ refund: { start: "advisory" } });
    const parse = ({ amount, currency = "USD" }) => ({ amount: Number(amount), currency });
    const refund = w.agent.guard("issue_refund", (args) => args, { parse });
    const { decision } = await refund({ amount: "40" });
    expect((await w.rungs.review(decision.id, APPROVE)).args).toEqual({ amount: 40, currency: "USD" });
    expect((await refund({ amount: "40" })).value).toEqual({ amount: 40, currency: "USD" });
    await expect(refund(null)).rejects.toThrow(TypeError);
    expect((await w.rungs.listDecisions()).items).toHaveLength(1);
  });

  it("runs what was judged, whatever the caller changes meanwhile", async () => {
    const w = await world({ refund: { start: "autonomous", scope: "args.order.amount < 10" } });
    const args = { order: { amount: 1 } };
    const result = w.refund(args);
    args.order.amount = 900;
    await result;
    expect(w.ran).toEqual([{ order: { amount: 1 } }]);
  });

  it("has the release on disk before the tool starts", async () => {
    const db = join(scratchFolder(), "rungs.db");
    const w = await world(AUTONOMOUS, { db });
    const other = await open({ db, clock: w.clock });
    const { value } = await w.agent.guard("issue_refund", () => other.listDecisions())({});
    await other.close();
    expect(value.items).toMatchObject([{ state: "released" }]);
  });

  it("lets a running tool record its result before close ends, and takes no new call", async () => {
    const db = join(scratchFolder(), "rungs.db");
    const w = await world(AUTONOMOUS, { db, audit: false });
    const order = [];
    let closing: Promise<unknown> | undefined;
    const result = await w.agent.guard("issue_refund", async () => {
      closing = w.rungs.close().then(() => order.push("closed"));
      await refused(w.refund({}), "closed");
      await new Promise((resolve) => setTimeout(resolve, 30));
      order.push("ran");
    })({});
    await closing;
    expect(order).toEqual(["ran", "closed"]);
    const again = await open({ db });
    expect((await again.getDecision(result.decision.id)).state).toBe("succeeded");
    await again.close();
  });

  it("keeps the tool's own types for a consumer of the built package", () => {
    const folder = scratchFolder();
    mkdirSync(join(folder, "node_modules"));
    symlinkSync(ROOT, join(folder, "node_modules/rungs"));
    copyFileSync(new URL("consumer.mts", import.meta.url), join(folder, "consumer.mts"));
    const compilerOptions = { strict: true, noEmit: true, module: "NodeNext", target: "ES2022", types: [] };
    writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["consumer.mts"] }));
    const tsc = spawnSync(join(ROOT, "node_modules/.bin/tsc"), ["-p", folder], { encoding: "utf8" });
    expect({ status: tsc.status, output: tsc.stdout + tsc.stderr }).toEqual({ status: 0, output: "" });
  });
});
