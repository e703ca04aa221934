import { describe, expect, it } from "vitest";
import { MINUTE, world } from "../support/world.js";
import { APPROVE, idOf, refused, ruled } from "./helpers.js";

const autonomous = (more = {}) => ({ refund: { start: "autonomous", ...more } });
const release = (w, options = {}) => w.agent.decide({ tool: "issue_refund", args: { amount: 1 }, ...options });
const coded = (code) => Object.assign(new Error("broke"), { code });

describe("a tool that throws", () => {
  it.each([
    ["an error", new Error("declined"), "failed"],
    ["text", "declined", "failed"],
    ["a value with no text", Object.create(null), "failed"],
    ["a refused connection", coded("ECONNREFUSED"), "failed"],
    ["a time-out", new DOMException("slow", "TimeoutError"), "unknown"],
    ["an abort", new DOMException("gone", "AbortError"), "unknown"],
    ["an SDK's time-out", new (class APIConnectionTimeoutError extends Error {})(), "unknown"],
    ["a reset, as a cause", new TypeError("fetch failed", { cause: coded("ECONNRESET") }), "unknown"],
    ["a time-out that is a plain object", { code: "ETIMEDOUT" }, "unknown"],
    ["a time-out among several errors", new AggregateError([new Error("no"), coded("ETIMEDOUT")]), "unknown"],
  ])("%s is rethrown and recorded", async (_, error, state) => {
    const w = await world(autonomous());
    await expect(w.agent.guard("issue_refund", () => Promise.reject(error))({})).rejects.toBe(error);
    expect((await w.rungs.listDecisions()).items).toMatchObject([{ state }]);
  });

  it("is unknown, whatever it throws, once the caller has aborted", async () => {
    const w = await world(autonomous());
    const caller = new AbortController();
    const tool = w.agent.guard("issue_refund", () => {
      caller.abort();
      throw new Error("cancelled");
    });
    await expect(tool({}, { signal: caller.signal })).rejects.toThrow("cancelled");
    expect((await w.rungs.listDecisions()).items).toMatchObject([{ state: "unknown" }]);
  });
});

describe("an unknown outcome", () => {
  it("follows a caller's death, is listed, and blocks the identical call everywhere until settled", async () => {
    const w = await world(autonomous());
    const { id } = await release(w, { run: "a" });
    w.advance(15 * MINUTE - 1);
    await refused(w.rungs.settle(id, { status: "failed" }), "conflict", /released/);
    w.advance(1);
    expect((await w.rungs.listDecisions({ state: "unknown" })).items).toMatchObject([{ id }]);
    for (const options of [{ run: "a" }, { run: "b", key: "new" }, {}]) {
      expect(await release(w, options)).toMatchObject({ verdict: "deny", rule: "unknown_outcome", earlier: id });
    }
    expect(await ruled(w.refund({ amount: 2 }))).toBe("executed: rung");

    const settled = await w.rungs.settle(id, { status: "failed", reason: "not in billing" });
    expect(settled.result).toMatchObject({ status: "failed", settled_by: "lead", reason: "not in billing" });
    expect(settled.evidence.good).toBeNull();
    await refused(w.rungs.settle(id, { status: "succeeded" }), "conflict");
    await refused(w.agent.reportResult(id, { status: "succeeded" }), "conflict");
    expect((await release(w)).verdict).toBe("execute");
  });

  it("blocks until each of two identical calls is settled", async () => {
    const w = await world(autonomous());
    const decisions = [await release(w), await release(w)];
    w.advance(15 * MINUTE);
    for (const { id } of decisions) {
      expect((await release(w)).rule).toBe("unknown_outcome");
      await w.rungs.settle(id, { status: "succeeded" });
    }
    expect((await release(w)).verdict).toBe("execute");
  });

  it("blocks both the original and the edited arguments", async () => {
    const w = await world({ refund: { start: "advisory" } });
    await w.rungs.review((await release(w)).id, { ...APPROVE, args: { amount: 2 } });
    await w.agent.reportResult((await release(w)).id, { status: "unknown" });
    for (const amount of [1, 2]) expect(await ruled(w.refund({ amount }))).toBe("denied: unknown_outcome");
  });

  it.each([{ idempotent: true }, { effect: "read" }])(
    "blocks nothing with %j, though its key is spent",
    async (more) => {
      const w = await world(autonomous(more));
      await w.agent.reportResult((await release(w, { key: "k" })).id, { status: "unknown" });
      expect(await release(w, { key: "k" })).toMatchObject({ rule: "already_released", state: "unknown" });
      expect((await release(w)).verdict).toBe("execute");
    },
  );

  it("gives way to a late result", async () => {
    const w = await world(autonomous({ result_timeout: "1m" }));
    const { id } = await release(w);
    w.advance(MINUTE);
    expect((await w.agent.getDecision(id)).state).toBe("unknown");
    expect((await w.agent.reportResult(id, { status: "succeeded" })).state).toBe("succeeded");
    expect((await release(w)).verdict).toBe("execute");
  });
});

describe("results", () => {
  it("takes a repeat, and refuses a contradiction or a call that was never released", async () => {
    const w = await world(autonomous({ approve_if: "args.amount > 1" }));
    const { id } = await release(w);
    await w.agent.reportResult(id, { status: "succeeded", output: 1 });
    expect((await w.agent.reportResult(id, { status: "succeeded", output: 2 })).result.output).toBe(1);
    await refused(w.agent.reportResult(id, { status: "failed" }), "conflict", /already has/);
    const held = await idOf(w.refund({ amount: 2 }));
    await refused(w.agent.reportResult(held, { status: "succeeded" }), "conflict", /never released/);
  });

  it("makes a match of failed_if failed and bad, and shows one that errors", async () => {
    const w = await world(autonomous({ failed_if: 'output.startsWith("Error")' }));
    const echo = w.agent.guard("issue_refund", ({ output }) => output);
    const failed = await echo({ output: "Error: no such order" });
    expect(failed).toMatchObject({ status: "executed", value: "Error: no such order", decision: { state: "failed" } });
    expect(failed.message).toMatch(/failed/);
    expect((await w.rungs.getDecision(failed.decision.id)).evidence.good).toBe(false);
    expect((await w.agent.reportResult(failed.decision.id, { status: "succeeded" })).state).toBe("failed");
    expect((await echo({ output: "ok" })).decision.result).toMatchObject({
      status: "succeeded",
      failed_if_error: null,
    });
    expect((await echo({ output: 5 })).decision.result).toMatchObject({
      status: "succeeded",
      failed_if_error: expect.any(String),
    });
  });

  const circular = {};
  circular.self = circular;
  it.each([
    ["nothing", undefined, null],
    ["a date and a bigint", { at: new Date(0), n: 1n }, { at: "1970-01-01T00:00:00.000Z", n: "1" }],
    ["text with a NUL", "a\0b", "a\uFFFDb"],
    ["long text", "\u0001".repeat(2_000_000), expect.stringMatching(/\[cut short\]$/)],
    ["a huge object", { text: "x".repeat(2_000_000) }, expect.stringMatching(/^\[not stored/)],
    ["a circular object", circular, expect.stringMatching(/^\[not stored/)],
  ])("returns %s untouched, and records the success", async (_, value, output) => {
    const w = await world(autonomous());
    const result = await w.agent.guard("issue_refund", () => value)({});
    expect(result.value).toBe(value);
    expect(result.decision.result).toMatchObject({ status: "succeeded", output });
  });
});
