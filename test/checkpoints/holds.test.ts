import { expect, it, onTestFinished, vi } from "vitest";
import { HOUR } from "../support/world.js";
import { booking, hotel, latch, segment } from "./helpers.js";

const SUITES = { book: { approve_if: 'args.room.startsWith("suite")' } };
const approve = (h, { decision }) => h.rungs.review(decision, { answer: "approve" });
const together = (...rooms) => segment("only", ({ call }) => Promise.all(rooms.map((room) => call("book", { room }))));
const costly = segment("only", async ({ call, spend }) => {
  await spend({ cost: 1 });
  return call("book", { room: "suite" });
});

it("runs no work while its hold is unanswered, however often it is called", async () => {
  const h = await hotel(SUITES);
  const go = (wait) => h.run([costly], { wait, budget: { cost: 2 } });
  for (const wait of [0, 0, 0.01]) expect(await go(wait)).toMatchObject({ status: "waiting", used: { cost: 1 } });
  const waiting = go(60);
  await approve(h, await go(0));
  expect(await waiting).toMatchObject({ status: "completed", used: { cost: 2, steps: 1 } });
});

it("goes on once a veto window has passed", async () => {
  const h = await hotel({ book: { start: "assisted", veto: "10m" } });
  expect((await h.run([costly])).status).toBe("waiting");
  h.advance(HOUR / 4);
  expect((await h.run([costly])).status).toBe("completed");
});

it("is neither charged nor lowered for being called during a stop", async () => {
  const h = await hotel();
  await h.rungs.stop();
  for (let calls = 0; calls < 5; calls++) await h.run([costly]);
  await h.rungs.resume();
  expect(await h.run([costly])).toMatchObject({ status: "completed", used: { cost: 2, steps: 2 } });
});

it("undoes a held call in the order in which it ran, and not that in which it was asked for", async () => {
  const h = await hotel(SUITES);
  await approve(h, await h.run([booking("only", ["suite"])]));
  await h.run([booking("only", ["a", "suite"], () => false)]);
  expect(h.log).toEqual(["book a", "book suite", "cancel suite!", "cancel a!"]);
});

it("undoes nothing from beneath a held call that has since run", async () => {
  const h = await hotel(SUITES);
  await approve(h, await h.run([booking("only", ["a", "suite"])]));
  expect(await h.run([booking("only", ["suite"])])).toMatchObject({ status: "waiting", restarts: 1 });
  expect(h.log).toEqual(["book a", "book suite", "cancel suite!", "cancel a!"]);
});

it("runs a call that was released beside one that is held, and only once", async () => {
  const h = await hotel(SUITES);
  const waiting = await h.run([together("suite", "a")]);
  expect(waiting).toMatchObject({ status: "waiting", effects: [{ state: "succeeded" }] });
  await approve(h, waiting);
  expect([(await h.run([together("suite", "a")])).status, h.log]).toEqual(["completed", ["book a", "book suite"]]);
});

it("charges a step each time that work asks for what a person rejected", async () => {
  const h = await hotel(SUITES);
  const stubborn = segment("only", async ({ call, signal }) => {
    while (!signal.aborted) await call("book", { room: "suite" }).catch(() => null);
  });
  const go = () => h.run([stubborn], { budget: { steps: 3 } });
  await h.rungs.review((await go()).decision, { answer: "reject", reason: "too dear" });
  expect(await go()).toMatchObject({ cause: "steps", used: { steps: 3 } });
  expect((await h.rungs.listDecisions()).items).toHaveLength(1);
});

it("hands over an effect whose undo is no longer the one that was held", async () => {
  const h = await hotel({ cancel: { start: "advisory" } });
  let nonce = 0;
  h.tools.book.undo = (_, id) => ({ tool: "cancel", args: { id, nonce: nonce++ } });
  const go = () => h.run([booking("only", ["a"], () => false)]);
  await approve(h, await go());
  expect(await go()).toMatchObject({ status: "gave_up", effects: [{ undo: { state: "approved" } }] });
});

it("hands over what stands, even if the run had been lowered before", async () => {
  const h = await hotel({ book: { scope: "false" } });
  const work = async ({ call }) => {
    await call("note", {});
    for (const room of ["a", "b", "c"]) await call("book", { room }).catch(() => null);
    return 1;
  };
  const check = async () => (await h.rungs.getRun("support", "trip")).handoff.cause;
  const { effects, failures } = await h.run([segment("only", work, check)], { tries: 1 });
  expect(failures[0].reason).toBe("denials_in_a_row");
  const { handoff } = await h.rungs.getRun("support", "trip");
  expect(handoff).toMatchObject({ cause: "gave_up", evidence: [effects[0].decision] });
});

it("waits for a slow tool beside a hold, whose outcome would otherwise be unknown", async () => {
  const h = await hotel(SUITES);
  const slow = latch();
  h.tools.book.run = slow.wait;
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const running = h.run([together("a", "suite")]);
  await slow.reached;
  await vi.advanceTimersByTimeAsync(15_000);
  slow.open("a!");
  expect(await running).toMatchObject({ status: "waiting", effects: [{ state: "succeeded" }] });
});
