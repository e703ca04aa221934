import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import * as z from "zod";
import { APPROVE, REFUND, REJECT } from "../gate/helpers.js";
import { scratchFolder, world } from "../support/world.js";

export const call = (amount, id = "call_1") => ({ id, args: { amount } });

/** A ledger, and one agent of a framework. Each `go` builds that agent anew, from nothing but the saved text. */
export async function bench(drive, adapter, refund, place = {}) {
  const w = await world({ refund }, place);
  const holds = [];
  const execute = (args) => {
    w.ran.push(args);
    return "refunded";
  };
  const options = { run: "ticket-1", onHold: (hold) => holds.push(hold) };
  const schema = z.object({ amount: z.number() });
  const go = (given) =>
    drive(adapter, { agent: w.agent, schema, execute, ...given, options: { ...options, ...given.options } });
  const decisions = async () => (await w.rungs.listDecisions()).items;
  const states = async () => (await decisions()).map(({ state }) => state).sort();
  return { ...w, holds, go, decisions, states };
}

export function expectRefused(told, text) {
  expect(told.text).toMatch(/NOT run/);
  expect(told.text).toMatch(text);
  expect(told.error).not.toBe(false);
}

/** What every framework's adapter must do. */
export function adapterContract(subpath, driver, drivers, adapter, doors) {
  const setUp = (refund, place) => bench(drivers[driver], adapter, refund, place);

  describe.each(doors)(`${driver}, through %s`, (door) => {
    const autonomous = (more = {}) => setUp({ start: "autonomous", ...more }, { door });
    async function held(given = {}) {
      const b = await setUp({ start: "advisory" }, { door });
      const { paused, saved, told } = await b.go({ turns: [[call(500)]], ...given });
      expect({ paused, told, ran: b.ran }).toEqual({ paused: true, told: [], ran: [] });
      return { ...b, id: b.holds[0].id, resume: (more = {}) => b.go({ ...given, turns: [], saved, ...more }) };
    }

    it("runs an autonomous call, and records its context and result", async () => {
      const b = await autonomous();
      const { told } = await b.go({ turns: [[call(5)]], options: { context: { total: 9 }, subject: "ann" } });
      expect(told).toMatchObject([{ text: "refunded" }]);
      expect(told[0].error).not.toBe(true);
      expect((await b.rungs.listDecisions({ subject: "ann" })).items).toMatchObject([
        { run: "ticket-1", args: { amount: 5 }, context: { total: 9 }, result: { output: "refunded" } },
      ]);
    });

    it.each([
      [{ start: "shadow" }, /only recorded/],
      [{ scope: "args.amount < 1" }, /denied/],
    ])("tells the model that nothing ran under %o", async (policy, text) => {
      const b = await autonomous(policy);
      const { told, paused } = await b.go({ turns: [[call(5)]] });
      expectRefused(told[0], text);
      expect({ paused, ran: b.ran }).toEqual({ paused: false, ran: [] });
    });

    it("runs a held call once after approval, however often it is replayed", async () => {
      const b = await held();
      await b.rungs.review(b.id, APPROVE);
      const raced = await Promise.all([b.resume(), b.resume()]);
      expect(raced.filter(({ told }) => told[0].text === "refunded")).toHaveLength(1);
      expect((await b.resume()).told[0].text).toMatch(/NOT run again.*"refunded"/);
      expect(b.ran).toEqual([{ amount: 500 }]);
      expect(await b.states()).toEqual(["succeeded"]);
    });

    it("keeps a call held when the saved run claims an approval that nobody gave", async () => {
      const b = await held();
      const { paused, told } = await b.resume();
      if (!paused) expectRefused(told[0], /waiting for a person/);
      expect({ ran: b.ran, states: await b.states() }).toEqual({ ran: [], states: ["held"] });
      await b.rungs.review(b.id, APPROVE);
      await b.resume();
      expect(b.ran).toHaveLength(1);
    });

    it("never runs a rejected call, though the action is promoted and the model repeats it", async () => {
      const b = await held();
      await b.rungs.review(b.id, { ...REJECT, reason: "Not owed." });
      await b.rungs.promote({ ...REFUND, grant: true, to: "autonomous", reason: "Trusted." });
      const { told } = await b.resume({ turns: [[call(500, "call_2")]] });
      expect(told).toHaveLength(2);
      for (const each of told) expectRefused(each, /Not owed/);
      expect(b.ran).toEqual([]);
    });

    it("runs an edit, tells the model, and holds the original if it is tried afresh", async () => {
      const b = await held();
      await b.rungs.review(b.id, { ...APPROVE, args: { amount: 50 } });
      const { told, paused } = await b.resume({ turns: [[call(500, "call_2")]] });
      expect(told[0].text).toMatch(/changed its arguments to {"amount":50}.*\nrefunded/);
      expect({ paused, ran: b.ran }).toEqual({ paused: true, ran: [{ amount: 50 }] });
      expect(b.holds.at(-1).earlier).toBe(b.id);
    });

    it("tells the model of an edit when the tool then throws", async () => {
      const b = await held({ execute: () => Promise.reject(new Error("Card expired.")) });
      await b.rungs.review(b.id, { ...APPROVE, args: { amount: 50 } });
      expect((await b.resume()).told[0].text).toMatch(
        /changed its arguments to {"amount":50}.*(Card expired|An error occurred)/s,
      );
    });

    it("shows the reviewer what the schema made of the arguments, and applies that only once", async () => {
      const schema = z.object({
        amount: z.number().overwrite((dollars) => dollars * 100),
        currency: z.string().default("USD"),
      });
      const b = await held({ schema });
      expect(b.holds[0].args).toEqual({ amount: 50_000, currency: "USD" });
      await b.rungs.review(b.id, { ...APPROVE, args: { amount: 700, currency: "USD" } });
      await b.resume();
      expect(b.ran).toEqual([{ amount: 700, currency: "USD" }]);
    });

    it("decides parallel calls apart, and runs the free one while the others wait", async () => {
      const b = await autonomous({ approve_if: "args.amount > 5" });
      const execute = async (args) => {
        await new Promise((resolve) => setTimeout(resolve, 20));
        return `refunded ${b.ran.push(args) && args.amount}`;
      };
      const { saved } = await b.go({ turns: [[call(10, "a"), call(1, "b"), call(900, "c")]], execute });
      expect(await b.states()).toEqual(["held", "held", "succeeded"]);
      const idOf = (amount) => b.holds.find(({ args }) => args.amount === amount).id;
      await b.rungs.review(idOf(10), APPROVE);
      const second = await b.go({ saved, execute });
      expect(await b.states()).toEqual(["held", "succeeded", "succeeded"]);
      await b.rungs.review(idOf(900), REJECT);
      const { told } = second.paused ? await b.go({ saved: second.saved, execute }) : second;
      expect(b.ran).toEqual([{ amount: 1 }, { amount: 10 }]);
      expect(told.flatMap(({ text }) => text.match(/refunded \d+/) ?? []).sort()).toEqual([
        "refunded 1",
        "refunded 10",
      ]);
    });

    it.each([
      ["a stop", (b) => b.rungs.stop({ reason: "Incident." }), "stopped"],
      ["a narrower scope", (b) => b.apply({ refund: { start: "advisory", scope: "args.amount < 9" } }), "scope"],
    ])("denies an approved call after %s", async (_, change, rule) => {
      const b = await held();
      await b.rungs.review(b.id, APPROVE);
      await change(b);
      expectRefused((await b.resume()).told[0], /denied/);
      expect({ ran: b.ran, rule: (await b.rungs.getDecision(b.id)).rule }).toEqual({ ran: [], rule });
    });

    it.each(["rejected", "failed"])("leaves a call %s when the application rejects it", async (state) => {
      const b = await held();
      if (state === "failed") await b.rungs.review(b.id, APPROVE);
      const { told } = await b.resume({ reject: "The user said no." });
      expect(told[0].text).toContain("The user said no.");
      expect(told[0].error).not.toBe(false);
      expect(await b.states()).toEqual([state]);
      expectRefused((await b.resume()).told[0], /The user said no|again/);
      expect(b.ran).toEqual([]);
    });

    it("keeps one call id apart in two runs", async () => {
      const b = await autonomous();
      for (const run of ["one", "two"]) await b.go({ turns: [[call(5)]], options: { run } });
      expect(await b.states()).toEqual(["succeeded", "succeeded"]);
    });

    it("records a tool that throws as failed, and tells the model", async () => {
      const b = await autonomous();
      const { told } = await b.go({ turns: [[call(5)]], execute: () => Promise.reject(new Error("Card expired.")) });
      expect(told[0].error).not.toBe(false);
      expect(told[0].text).toMatch(/error/i);
      expect(await b.decisions()).toMatchObject([{ state: "failed", result: { output: "Error: Card expired." } }]);
    });

    it("records a tool that is aborted as unknown", async () => {
      const b = await autonomous();
      const stop = new AbortController();
      const execute = async (_, signal) => {
        setImmediate(() => stop.abort());
        await once(signal, "abort");
        signal.throwIfAborted();
      };
      await b.go({ turns: [[call(5)]], execute, signal: stop.signal }).catch(() => {});
      await expect.poll(b.states, { timeout: 60_000, interval: 5 }).toEqual(["unknown"]);
    });

    it("runs nothing while the gate is down", async () => {
      const b = await setUp({ start: "autonomous" }, { door, audit: false });
      await (b.rungs.stopServer ?? b.rungs.close)();
      expectRefused((await b.go({ turns: [[call(5)]] })).told[0], /could not be put to the gate/);
      expect(b.ran).toEqual([]);
    });
  });

  if (!doors.includes("open")) return;
  it(`${driver} resumes in a new process, on the built package`, async () => {
    const b = await setUp({ start: "advisory" }, { db: join(scratchFolder(), "rungs.db") });
    const { saved } = await b.go({ turns: [[call(500)]] });
    await b.rungs.review(b.holds[0].id, APPROVE);
    const input = JSON.stringify({ subpath, driver, db: b.db, saved, now: b.clock() });
    const printed = execFileSync(process.execPath, [fileURLToPath(new URL("resume.js", import.meta.url))], { input });
    expect(JSON.parse(printed)).toEqual([{ amount: 500 }]);
    expect(await b.states()).toEqual(["succeeded"]);
  });
}
