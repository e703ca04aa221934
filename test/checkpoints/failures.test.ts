import { describe, expect, it, onTestFinished, vi } from "vitest";
import { SECOND } from "../support/world.js";
import { booking, failing, hotel, latch, segment } from "./helpers.js";

const kinds = ({ failures }) => failures.map(({ kind }) => kind);
const reasons = ({ failures }) => failures.map(({ reason }) => reason);

describe("a retry that goes another way", () => {
  it("keeps what it asks for again, and undoes the rest before its first new effect", async () => {
    const h = await hotel();
    const rooms = (attempt) => (attempt === 1 ? ["a", "wrong", "c"] : ["a", "b"]);
    expect((await h.run([booking("only", rooms, failing(false))])).state).toEqual(["a!", "b!"]);
    expect(h.log).toEqual(["book a", "book wrong", "book c", "cancel c!", "cancel wrong!", "book b"]);
  });

  it("undoes what it leaves out before it is checked", async () => {
    const h = await hotel();
    const check = (state) => h.log.push("check") && state.length === 1;
    await h.run([booking("only", (attempt) => (attempt === 1 ? ["a", "b"] : ["a"]), check)]);
    expect(h.log).toEqual(["book a", "book b", "check", "cancel b!", "check"]);
  });

  it("begins again, at no try's cost, if it had looked at what is undone", async () => {
    const h = await hotel();
    let booked = false;
    h.tools.look.run = () => h.log.at(-1) === "book a";
    const work = async ({ call }) => {
      booked = await call("look", {});
      return booked ? "it was there already" : call("book", { room: "a" });
    };
    const result = await h.run([segment("only", work, failing(false))], { tries: 2 });
    expect([result.state, h.log]).toEqual(["a!", ["book a", "cancel a!", "book a"]]);
    expect(result.restarts).toBe(1);
  });

  it("undoes no effect from beneath one that it keeps", async () => {
    const h = await hotel();
    const result = await h.run([booking("only", (attempt) => (attempt === 1 ? ["a", "b"] : ["b"]), failing(false))]);
    expect([result.restarts, h.log]).toEqual([1, ["book a", "book b", "cancel b!", "cancel a!", "book b"]]);
  });

  it("does not repeat a write that succeeded only when it was made again", async () => {
    const h = await hotel();
    const { run } = h.tools.note;
    const faults = [new Error("busy")];
    h.tools.note.run = (args) => (faults.length > 0 ? Promise.reject(faults.pop()) : run(args));
    const work = async ({ call }) => (await call("note", {}).catch(() => call("note", {}))) ?? 1;
    expect([(await h.run([segment("only", work, failing(false))])).status, h.log]).toEqual(["completed", ["note"]]);
  });

  it("tells identical calls apart by their order", async () => {
    const h = await hotel();
    await h.run([booking("first", ["a", "a"], failing(false)), booking("second", ["a"])]);
    expect(h.log).toEqual(["book a", "book a", "book a"]);
  });

  it("gives up when an effect cannot be undone, and undoes the others", async () => {
    const h = await hotel({ cancel: { scope: 'args.id != "wrong!"' } });
    const rooms = (attempt) => [attempt === 1 ? "wrong" : "b"];
    const result = await h.run([booking("first", ["a"]), booking("second", rooms, failing(false))]);
    expect(result).toMatchObject({ cause: "undo", effects: [{}, { undo: { state: "denied" } }] });
    expect(h.log).toEqual(["book a", "book wrong", "cancel a!"]);
  });

  it.each([
    ["names no tool of the job", () => ({ tool: "cancl", args: {} }), "The job has no tool cancl."],
    ["throws", (_, booking) => booking.room.id, "Cannot read properties of undefined"],
  ])("says why an effect stands when its undo %s", async (_, undo, cause) => {
    const h = await hotel();
    const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    h.tools.book.undo = undo;
    await h.run([booking("only", ["a"], () => false)], { tries: 2 });
    expect(h.log).toEqual(["book a"]);
    expect(warn.mock.calls).toEqual([[expect.stringContaining(cause), { type: "RungsWarning", code: "not_undone" }]]);
  });

  it("undoes more effects than a page holds, and tries again an undo that throws", async () => {
    const h = await hotel();
    const { run } = h.tools.cancel;
    const faults = [new Error("busy")];
    h.tools.cancel.run = (args) => (faults.length > 0 ? Promise.reject(faults.pop()) : run(args));
    const rooms = Array.from({ length: 45 }, (_, room) => room);
    await h.run([booking("first", rooms.slice(0, 15)), booking("second", rooms.slice(15), () => false)], { tries: 2 });
    expect(h.log.slice(45)).toEqual(rooms.toReversed().map((room) => `cancel ${room}!`));
  });
});

describe("the same failure twice", () => {
  it("goes to a person with tries to spare", async () => {
    const h = await hotel();
    const result = await h.run([booking("only", [], failing("no seat", "late", "no seat"))], { tries: 10 });
    expect(result).toMatchObject({ cause: "repeated", failure_kinds: { slip: 1, repeated: 2 } });
    expect(kinds(result)).toEqual(["repeated", "slip", "repeated"]);
  });

  it("gets one attempt on fresh grounding", async () => {
    const h = await hotel();
    const given = [];
    const reground = async ({ call, last_failure }) => `${await call("look", {})} after ${last_failure}`;
    const work = ({ grounding }) => given.push(grounding);
    const result = await h.run([segment("only", work, () => "no seat")], { tries: 10, reground });
    expect([result.cause, given]).toEqual(["repeated", [undefined, undefined, "seen after no seat"]]);
  });
});

it("sorts a broken invariant as drift, and what only the last check refuses as a silent success", async () => {
  const h = await hotel();
  const mailing = segment("mail", ({ defer, attempt }) => defer("send", { attempt }) ?? attempt);
  const result = await h.run([booking("first", []), mailing], { invariant: failing(false), accept: failing(false) });
  expect([result.status, kinds(result), h.log]).toEqual(["completed", ["drift", "silent_success"], ["send 2"]]);
});

it("passes nothing but true, and lets no check change what is saved", async () => {
  const h = await hotel();
  const verdicts = [() => undefined, () => 1, () => Promise.reject(new Error("down")), (state) => state.push("x") > 0];
  const result = await h.run([booking("only", [], (state) => verdicts.shift()(state))], { tries: 4 });
  expect(result).toMatchObject({ status: "completed", state: [] });
  expect(reasons(result)).toEqual([
    expect.stringContaining("undefined"),
    expect.stringContaining("number"),
    "Error: down",
  ]);
});

it("runs the checks that are methods of a class", async () => {
  const h = await hotel();
  class Step {
    name = "only";
    done = "It is done";
    #verdicts = ["not yet", true, true];
    work() {
      return 1;
    }
    check() {
      return this.#verdicts.shift();
    }
  }
  class Job {
    run = "trip";
    done = "It is done";
    state = 0;
    segments = [new Step()];
    accept() {
      return "never";
    }
  }
  expect(reasons(await h.agent.runCheckpointed(new Job()))).toEqual(["not yet", "never", "never"]);
});

it("takes a read that timed out for a slip, which does not lower the run", async () => {
  const h = await hotel();
  const faults = [Object.assign(new Error("slow"), { code: "ETIMEDOUT" })];
  h.tools.look.run = () => faults.length > 0 && Promise.reject(faults.pop());
  const result = await h.run([
    segment("look", ({ call }) => call("look", {})),
    segment("book", ({ call }) => call("book", {})),
  ]);
  expect([result.status, kinds(result)]).toEqual(["completed", ["slip"]]);
});

it.each([
  ["an irreversible call", ({ call }) => call("send", {}), "Use `defer`"],
  ["a tool that it lacks", ({ call }) => call("constructor", {}), "no tool constructor"],
  ["a state that is no JSON", () => new Date(), "is a Date"],
  ["a state past the limit", () => "x".repeat(1_100_000), "1 MiB"],
  ["too many deferred calls", ({ defer }) => Array.from({ length: 101 }, () => defer("send", {})), "defer 100 calls"],
  ["a redacted field in the state", () => ({ card: "4242" }), "redacts card"],
  ["a cost below zero", ({ spend }) => spend({ cost: -1 }), "cost"],
])("fails work that has %s", async (_, work, reason) => {
  const h = await hotel();
  const result = await h.run([segment("only", work)]);
  expect([result.cause, reasons(result)[0], h.log]).toEqual(["repeated", expect.stringContaining(reason), []]);
  expect((await h.rungs.listDecisions()).items).toEqual([]);
});

it("asks nobody twice about a call that they rejected", async () => {
  const h = await hotel({ send: { start: "advisory" } });
  const segments = [booking("first", ["a"]), segment("mail", ({ defer }) => defer("send", {}) ?? 1)];
  await h.rungs.review((await h.run(segments)).decision, { answer: "reject", reason: "wrong guest" });
  const result = await h.run(segments);
  expect([result.status, reasons(result)[0]]).toEqual(["gave_up", expect.stringContaining("wrong guest")]);
  expect(h.log).toEqual(["book a", "cancel a!"]);
});

it("waits for an answer when told to, and for a stop to be lifted", async () => {
  const h = await hotel({ book: { start: "advisory" } });
  await h.rungs.stop();
  expect(await h.run([booking("only", ["a"])])).toMatchObject({ status: "waiting", failures: [] });
  await h.rungs.resume();
  const waiting = h.run([booking("only", ["a"])], { wait: 60 });
  await expect.poll(async () => (await h.rungs.listDecisions({ state: "held" })).items).toHaveLength(1);
  await h.rungs.review((await h.rungs.listDecisions({ state: "held" })).items[0].id, { answer: "approve" });
  expect((await waiting).status).toBe("completed");
});

describe("a budget", () => {
  const endless = (step) =>
    segment("only", async (attempt) => {
      await attempt.call("book", { room: "a" });
      while (!attempt.signal.aborted) await step(attempt).catch(() => null);
      return "done anyway";
    });

  it.each([
    ["steps", { steps: 3 }, ({ call }) => call("look", {}), { steps: 3 }],
    ["steps", { steps: 3 }, ({ spend }) => spend({ steps: 1 }), { steps: 4 }],
    ["steps", { steps: 3 }, ({ call }) => call("send", {}), { steps: 3 }],
    ["steps", { steps: 3 }, ({ call }) => call("no such tool", {}), { steps: 4 }],
    ["cost", { cost: 0.3 }, ({ spend }) => spend({ cost: 0.1 }), { cost: 0.4 }],
    ["seconds", { seconds: 0.5 }, () => new Promise(() => {}), {}],
  ])("of %s ends work that would go on for ever", async (cause, budget, step, used) => {
    const h = await hotel();
    const result = await h.run([endless(step)], { budget });
    expect(result).toMatchObject({ status: "gave_up", cause, used, saved: 0 });
    expect(h.log.filter((line) => line !== "look").join()).toMatch(/^(book a,cancel a!)?$/);
  });
});

describe("a run that is put down", () => {
  it("lets a running tool finish, and resumes", async () => {
    const h = await hotel();
    const [slow, stop] = [latch(), new AbortController()];
    const { run } = h.tools.book;
    h.tools.book.run = (args) => slow.wait().then(() => run(args));
    const first = h.run([booking("only", ["a", "b"])], { signal: stop.signal });
    await slow.reached;
    stop.abort();
    slow.open();
    expect([(await first).status, h.log]).toEqual(["interrupted", ["book a"]]);
    expect([(await h.run([booking("only", ["a", "b"])])).state, h.log]).toEqual([
      ["a!", "b!"],
      ["book a", "book b"],
    ]);
  });

  it("does not keep its handle from closing", async () => {
    const h = await hotel({}, { audit: false });
    const stall = latch();
    const running = h.run([segment("only", stall.wait)]);
    await stall.reached;
    await h.rungs.close();
    expect((await running).status).toBe("interrupted");
  });

  it("gives up once its state is erased", async () => {
    const h = await hotel({ book: { start: "advisory" } });
    await h.run([booking("only", ["a"])]);
    await h.rungs.erase({ agent: "support", run: "trip" });
    expect(await h.run([booking("only", ["a"])])).toMatchObject({ status: "gave_up", cause: "erased" });
  });

  it("does not write back a state that was erased while it worked", async () => {
    const h = await hotel();
    const stall = latch();
    const running = h.run([segment("only", ({ state }) => stall.wait().then(() => state))], {
      state: "Ann",
      subject: "ann",
    });
    await stall.reached;
    await h.rungs.erase({ subject: "ann" });
    stall.open();
    expect(await running).toMatchObject({ cause: "erased", state: null, erased: true });
  });

  it("gives up once ten workers in a row have died on it", async () => {
    const h = await hotel();
    const stalls = Array.from({ length: 10 }, latch);
    const lost = [];
    for (const stall of stalls) {
      lost.push(h.run([segment("only", stall.wait)]));
      await stall.reached;
      h.advance(31 * SECOND);
    }
    expect(await h.run([segment("only", () => 1)])).toMatchObject({ status: "gave_up", cause: "crashes" });
    for (const stall of stalls) stall.open("late");
    expect((await Promise.all(lost)).map(({ saved }) => saved)).toEqual(Array(10).fill(0));
  });
});

it.each([
  [{ invariants: () => true }, "has no `invariants`"],
  [{ segments: [{ name: "a", done: "b", work: () => 1 }] }, "segments.0.check must be a function"],
  [{ segments: [] }, "segments"],
  [{ segments: [booking("a", []), booking("a", [])] }, "a name of their own"],
  [{ segments: Array.from({ length: 1001 }, (_, n) => booking(`${n}`, [])) }, "1,000"],
  [{ tries: 11 }, "tries"],
  [{ budget: { steps: 100_001 } }, "100,000"],
  [{ done: " " }, "done"],
  [{ budget: { minutes: 5 } }, "minutes"],
  [{ tools: { book: () => 1 } }, "tools.book.run"],
  [{ run: "begun" }, "has begun without a plan"],
])("refuses a job before it records anything: %#", async (change, message) => {
  const h = await hotel();
  await h.agent.decide({ tool: "look", args: {}, run: "begun" });
  await expect(h.run([booking("only", [])], change)).rejects.toThrow(message);
  expect((await h.rungs.listCheckpointedRuns()).items).toEqual([]);
});
