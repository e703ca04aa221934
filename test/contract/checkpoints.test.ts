import { expect, it } from "vitest";
import { booking, failing, hotel, latch, segment } from "../checkpoints/helpers.js";
import { HOUR, SECOND } from "../support/world.js";

it("retries from the last good state, repeats no effect, and makes an irreversible call only after its checks", async () => {
  const h = await hotel();
  const seen = [];
  const confirm = segment(
    "confirm",
    async ({ state, call, defer, spend, attempt, last_failure }) => {
      seen.push([attempt, last_failure, [...state]]);
      await call("look", {});
      state.push(await call("book", { room: "b" }));
      defer("send", { attempt });
      await spend({ cost: 0.1 });
      h.advance(SECOND);
      return state;
    },
    failing("the total is wrong"),
  );
  const segments = [booking("first", ["a"]), confirm];
  const result = await h.run(segments);

  expect(h.log).toEqual(["book a", "look", "book b", "look", "send 2"]);
  expect(seen).toEqual([
    [1, null, ["a!"]],
    [2, "the total is wrong", ["a!"]],
  ]);
  expect(result).toMatchObject({
    ...{ status: "completed", state: ["a!", "b!"], saved: 2, of: 2, used: { steps: 4, seconds: 2, cost: 0.2 } },
    failures: [{ segment: 2, attempt: 1, kind: "slip", reason: "the total is wrong" }],
  });
  expect(await h.rungs.getRun("support", "trip")).toMatchObject({ cost: 0.2, handoff: null, outcome: null });
  expect(await h.run(segments)).toEqual(result);
  expect(h.log).toHaveLength(5);
  await expect(h.run(segments, { done: "Something easier" })).rejects.toThrow("frozen at the start");
  await expect(h.run(segments, { tries: 0 })).rejects.toThrow(/^tries must/);
});

it("undoes in reverse order on giving up, and hands a person the state, the evidence and the reason", async () => {
  const h = await hotel();
  const noted = segment("note", async ({ state, call }) => (await call("note", { text: "x" })) ?? state);
  const result = await h.run([booking("first", ["a", "b"]), noted, booking("last", ["c"], () => false)]);

  expect(h.log).toEqual(["book a", "book b", "note x", "book c", "cancel c!", "cancel b!", "cancel a!"]);
  expect(result).toMatchObject({ status: "gave_up", cause: "tries", state: ["a!", "b!"], saved: 2 });
  expect(result.effects.map(({ undo }) => undo?.state)).toEqual(["succeeded", "succeeded", undefined, "succeeded"]);
  const [{ handoff }] = (await h.rungs.listRuns({ awaiting: "outcome" })).items;
  expect(handoff).toMatchObject({ cause: "gave_up", evidence: [result.effects[2].decision] });
  expect(handoff.reason).toBe("It gave up at segment 3 of 3: all 3 attempts failed.");
  expect(result).toMatchObject({
    segment: 3,
    summary: "It gave up at segment 3 of 3 (last): all 3 attempts failed. One of its effects still stands.",
    erased: false,
  });
  expect(result.effects[0].args).toEqual({ room: "a" });
  expect(await h.rungs.getCheckpointedRun("support", "trip")).toEqual(result);

  await h.rungs.erase({ agent: "support", run: "trip" });
  const erased = await h.rungs.getCheckpointedRun("support", "trip");
  expect(erased).toMatchObject({ state: null, erased: true, plan: null, saved: 2 });
  expect(erased.effects.map(({ args }) => args)).toEqual([null, null, null, null]);
});

it("erases by its subject a run that has made no call", async () => {
  const h = await hotel();
  expect(await h.run([segment("only", () => null)], { subject: "ann" })).toMatchObject({ state: null, erased: false });
  await h.rungs.erase({ subject: "ann" });
  expect(await h.rungs.getCheckpointedRun("support", "trip")).toMatchObject({ plan: null, erased: true });
});

it("shows the arguments of effects masked, and only so many", async () => {
  const h = await hotel();
  const work = async ({ call }) => {
    for (const room of ["a", "b", "c"]) await call("note", { room, text: "x".repeat(600_000) });
    return call("book", { room: "d", card: "4242-4242" });
  };
  const { effects } = await h.run([segment("only", work)]);
  expect(effects.map(({ args }) => args?.room)).toEqual([undefined, "b", "c", "d"]);
  expect(JSON.stringify(effects[3])).not.toContain("4242-4242");
});

it("puts the run down at a hold, and spends neither a try nor time on the wait", async () => {
  const h = await hotel({ book: { approve_if: 'args.room == "suite"' } });
  const go = () => h.run([booking("only", ["a", "suite"])], { tries: 1, budget: { seconds: 60 } });
  const { status, decision } = await go();
  expect([status, (await go()).decision]).toEqual(["waiting", decision]);
  expect((await h.rungs.listCheckpointedRuns({ open: true })).items).toMatchObject([{ run: "trip", status }]);

  h.advance(2 * HOUR);
  await h.rungs.review(decision, { answer: "approve", args: { room: "double" } });
  expect(await go()).toMatchObject({ status: "completed", state: ["a!", "double!"], failures: [] });
  expect(h.log).toEqual(["book a", "book double"]);
});

it("fences out a worker whose lease another has taken", async () => {
  const h = await hotel();
  const stall = latch();
  const job = (room, pause) => [
    segment("only", async ({ call }) => {
      const first = await call("book", { room: "a" });
      await pause?.();
      return [first, await call("book", { room })];
    }),
  ];
  const slow = h.run(job("from the slow one", stall.wait));
  await stall.reached;
  expect(await h.run(job("too early"))).toMatchObject({ status: "running", saved: 0 });

  h.advance(31 * SECOND);
  const taken = latch();
  const quick = h.run(job("b", taken.wait));
  await taken.reached;
  stall.open();
  expect(await slow).toMatchObject({ status: "running", saved: 0 });
  taken.open();
  expect(await quick).toMatchObject({ status: "completed", state: ["a!", "b!"] });
  expect(h.log).toEqual(["book a", "book b"]);
});

it("lets one of several workers that start together have the run", async () => {
  const h = await hotel();
  let worked = 0;
  const counted = segment("count", ({ state }) => [...state, ++worked]);
  const results = await Promise.all(Array.from({ length: 4 }, () => h.run([counted, booking("book", ["a"])])));
  expect([worked, h.log]).toEqual([1, ["book a"]]);
  expect(results.map(({ status }) => status)).toContain("completed");
});

it("stops on an unknown outcome, whatever the work does about it, until a person settles it", async () => {
  const h = await hotel();
  h.tools.note.run = () => {
    h.log.push("note");
    throw Object.assign(new Error("cut off"), { code: "ECONNRESET" });
  };
  const careless = segment("only", async ({ call }) => {
    await call("note", {}).catch(() => call("note", { again: true }).catch(() => null));
    return "done";
  });
  const { status, decision } = await h.run([careless]);
  expect([status, (await h.run([careless])).status, h.log]).toEqual(["unknown", "unknown", ["note"]]);

  await h.rungs.settle(decision, { status: "succeeded" });
  expect(await h.run([careless])).toMatchObject({ status: "completed", state: "done" });
  expect(h.log).toEqual(["note"]);
});

it("says when a call that is still released can be settled", async () => {
  const h = await hotel();
  const { id } = await h.agent.decide({ tool: "note", args: {} });
  await expect(h.rungs.settle(id, { status: "failed" })).rejects.toThrow(/unknown at 20.*result_timeout/);
});
