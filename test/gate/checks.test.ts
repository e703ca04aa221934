import { describe, expect, it } from "vitest";
import { DOOR, world } from "../support/world.js";
import { APPROVE, checkService, idOf, ruled } from "./helpers.js";

const withinTotal = [{ name: "within-total", expr: "args.amount <= context.total" }];
const order = { context: { total: 50 } };
const asking = (url, more = {}) => ({ refund: { start: "autonomous", checks: [{ name: "fraud", url }], ...more } });
const goodOf = async (w, { id }) => (await w.rungs.getDecision(id)).evidence.good;

describe("CEL checks", () => {
  it.each([
    ["shadow", "shadowed"],
    ["advisory", "held"],
    ["assisted", "denied"],
    ["autonomous", "denied"],
  ])("a failure at %s is bad, and the call is %s", async (start, status) => {
    const w = await world({ refund: { start, checks: withinTotal } });
    const result = await w.refund({ amount: 51 }, order);
    expect(result).toMatchObject({ status, decision: { checks: [{ name: "within-total", status: "failed" }] } });
    expect(await goodOf(w, result.decision)).toBe(false);
  });

  it("passes a good call without judging it, and fails one on which it errors", async () => {
    const w = await world({ refund: { start: "autonomous", checks: withinTotal } });
    const { decision } = await w.refund({ amount: 50 }, order);
    expect(decision).toMatchObject({ verdict: "execute", checks: [{ status: "passed" }] });
    expect(await goodOf(w, decision)).toBeNull();
    expect((await w.refund({ amount: 1 })).decision).toMatchObject({ rule: "check", checks: [{ status: "failed" }] });
  });
});

describe("URL checks", () => {
  it("posts the call with redacted fields masked, and obeys the answer", async () => {
    const service = await checkService((response, { args }) => response.end(JSON.stringify({ pass: args.amount < 9 })));
    const w = await world(asking(service.url, { redact: ["card"] }));
    expect(await ruled(w.refund({ amount: 1, card: "4111" }, order))).toBe("executed: rung");
    const call = { tool: "issue_refund", args: { amount: 1, card: "[redacted]" }, ...order };
    const body = { agent: "support", action: "refund", check: "fraud", ...call };
    expect(service.requests).toEqual([{ method: "POST", path: "/check", type: "application/json", body }]);

    const { decision } = await w.refund({ amount: 10 });
    expect(decision).toMatchObject({ verdict: "deny", rule: "check", checks: [{ status: "failed" }] });
    expect(await goodOf(w, decision)).toBe(false);
  });

  it.each([
    ["garbage", (response) => response.end("<html>")],
    ["nothing", (response) => response.writeHead(204).end()],
    ["a pass that is text", (response) => response.end('{"pass":"true"}')],
    ["a pass with an error status", (response) => response.writeHead(500).end('{"pass":true}')],
    ["a redirect", (response) => response.writeHead(307, { location: "/elsewhere" }).end('{"pass":true}')],
    ["over 64 KiB", (response) => response.end(JSON.stringify({ pass: true, more: "x".repeat(70_000) }))],
    ["a dropped connection", (response) => response.destroy()],
  ])("denies, unjudged, on %s", async (_, answer) => {
    const service = await checkService(answer);
    const w = await world(asking(service.url));
    const { decision } = await w.refund({ amount: 1 });
    expect(decision).toMatchObject({ verdict: "deny", rule: "check", checks: [{ status: "unavailable" }] });
    expect(await goodOf(w, decision)).toBeNull();
    expect(service.requests.map(({ path }) => path)).toEqual(["/check"]);
  });

  it.each([
    ["never answers", () => {}],
    ["stalls in its body", (response) => response.write('{"pass":')],
  ])("gives up on a service that %s", async (_, answer) => {
    const { url } = await checkService(answer);
    const w = await world(asking(url, { checks: [{ name: "fraud", url, timeout: "50ms" }] }));
    expect((await w.refund({})).decision).toMatchObject({ verdict: "deny", checks: [{ status: "unavailable" }] });
  });

  it("holds no lock while it waits, and heeds a stop made meanwhile", async () => {
    const service = await checkService(async (response) => {
      await w.rungs.stop();
      response.end('{"pass":true}');
    });
    const w = await world(asking(service.url));
    expect(await ruled(w.refund({}))).toBe("denied: stopped");
  });

  // `connect` lets a request that has left finish.
  it.runIf(DOOR === "open")("gives up when the caller aborts, and records no decision", async () => {
    const caller = new AbortController();
    const { url } = await checkService(() => caller.abort());
    const w = await world(asking(url, { checks: [{ name: "fraud", url, timeout: "3s" }] }));
    await expect(w.refund({}, { signal: caller.signal })).rejects.toMatchObject({ name: "AbortError" });
    expect((await w.rungs.listDecisions()).items).toEqual([]);
  });

  it("is asked again at release, and neither while waiting nor about a call out of scope", async () => {
    let pass = true;
    const service = await checkService((response) => response.end(JSON.stringify({ pass })));
    const w = await world(asking(service.url, { start: "assisted", scope: "args.amount < 9" }));
    await w.refund({ amount: 10 });
    await w.refund({ amount: 1 });
    await w.rungs.review(await idOf(w.refund({ amount: 1 })), APPROVE);
    expect(service.requests).toHaveLength(1);
    pass = false;
    expect(await ruled(w.refund({ amount: 1 }))).toBe("denied: check");
    expect(w.ran).toEqual([]);
  });
});
