import { expect, it } from "vitest";
import { stringify } from "yaml";
import { APPROVE, idOf, REFUND, refused } from "../gate/helpers.js";
import { everything, world } from "../support/world.js";

async function upTo(type, events) {
  const seen = [];
  for await (const event of events) if (seen.push(event) && event.type === type) break;
  return seen;
}

it("lists every event in order, with no argument or reason", async () => {
  const { rungs, refund } = await world({ refund: { start: "advisory" } });
  const id = await idOf(refund({ note: "private" }, { run: "ticket" }));
  await rungs.review(id, { ...APPROVE, reason: "private" });
  const [receipt] = await rungs.demote({ ...REFUND, to: "shadow" });

  const events = await everything(rungs.listEvents);
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
  expect(events.find(({ type }) => type === "decision.made")).toMatchObject({ ...REFUND, run: "ticket", decision: id });
  expect(events.find(({ type }) => type === "decision.reviewed").decision).toBe(id);
  expect(events.findLast(({ type }) => type === "rung.changed").receipt).toBe(receipt.id);
  expect(JSON.stringify(events)).not.toContain("private");
  expect((await rungs.listEvents({ after: 2, limit: 1 })).items).toEqual([events[2]]);
  await refused(rungs.listEvents({ after: "soon" }), "invalid_input");
});

it("follows from now, or from a given event, with none lost or repeated", async () => {
  const { rungs, calls } = await world();
  const before = (await everything(rungs.listEvents)).length;
  const live = await rungs.watchEvents();
  await calls(3);
  const seen = upTo("stop.ordered", live);
  await rungs.stop();
  const all = await everything(rungs.listEvents);
  expect(await seen).toEqual(all.slice(before));
  expect(await upTo("stop.ordered", await rungs.watchEvents({ after: 0 }))).toEqual(all);
});

it("shows a confined reader nothing of another agent", async () => {
  const { rungs } = await world();
  const actions = { refund: { tools: ["issue_refund"], effect: "irreversible" } };
  await rungs.applyPolicy({ text: stringify({ version: 1, agents: { support: { actions }, billing: { actions } } }) });
  const { id } = await rungs.agent("support").decide({ tool: "issue_refund", args: {}, run: "ticket" });
  await rungs.recordOutcome(id, { good: false, critical: true });
  await rungs.agent("support").endRun("ticket");
  await rungs.erase({ agent: "support", run: "ticket" });
  const reader = rungs.as({ name: "risk", role: "reviewer", agents: ["billing"] });
  await reader.stop({ agent: "billing" });

  const listed = await everything(reader.listEvents);
  expect(JSON.stringify(listed)).not.toMatch(/support|ticket|dec_/);
  expect(await upTo("stop.ordered", await reader.watchEvents({ after: 0 }))).toEqual(listed);
  expect(await everything(rungs.listEvents, { agent: "billing" })).toEqual(listed);
  await refused(reader.watchEvents({ agent: "support" }), "forbidden");
});

it("ends a stream quietly when it is aborted or the handle is closed", async () => {
  const { rungs } = await world({}, { audit: false });
  const leave = new AbortController();
  const aborted = upTo(null, await rungs.watchEvents({ signal: leave.signal }));
  const closed = upTo(null, await rungs.watchEvents());
  leave.abort();
  expect(await aborted).toEqual([]);
  await rungs.close();
  expect(await closed).toEqual([]);
});
