import { expect, it } from "vitest";
import {
  callsOf,
  DEFLATE,
  outcomesOf,
  read,
  refusalOf,
  STORED,
  sortedKeys,
  systemsIn,
  ZSTANDARD,
  zip,
} from "./files.js";
import { inspectEval, inspectHeader, inspectJson, sample } from "./samples.js";

const call = (id, amount) => ({ id, function: "refund", arguments: { amount } });
const asking = (...tool_calls) => ({ role: "assistant", content: [], tool_calls });
const approval = (asked, decision, more = {}) => ({
  event: "approval",
  call: asked,
  decision,
  approver: "desk",
  ...more,
});
const trialOf = async (more) => (await read(inspectJson([sample(1, "C", more)]))).trials[0];

it.each([STORED, DEFLATE, ZSTANDARD])("reads an archive of method %i as it reads the JSON", async (method) => {
  const samples = [sample(1, "C", { input: "Long. ".repeat(900) }), sample(2, "I")];
  const { trials, files } = await read(inspectEval(samples, method));
  expect(files).toMatchObject([{ format: "inspect-eval", warnings: [] }]);
  expect(trials).toMatchObject([
    { system: { model: "vendor/model-a" }, suite: "refunds", task: "1", trial: "1", outcome: "good", latency_ms: 2000 },
    { trial: "2", outcome: "bad", defect: "match", time: Date.UTC(2026, 0, 2, 2, 4, 5) },
  ]);
  expect((await read(sortedKeys(inspectJson(samples)))).trials).toEqual(trials);
});

it.each([
  ["good", ["C", 1, true, "yes", "1.0", { a: "C", b: 1 }, [1, 1]]],
  ["bad", ["I", "P", "N", 0, 0.9, false, "no", { a: "C", b: "I" }]],
  ["error", [null, "", "maybe", 7, {}, { a: "C", b: null }]],
])("finds %s in its scores", async (outcome, values) => {
  const { trials } = await read(inspectJson(values.map((value, epoch) => sample(epoch, value))));
  expect(outcomesOf(trials)).toEqual(values.map(() => outcome));
});

it("passes no sample that broke, was invalidated or has no score", async () => {
  const faults = [{ error: { message: "Sandbox died" } }, { invalidation: { reason: "Leak" } }, { scores: null }];
  const { trials } = await read(inspectJson(faults.map((fault, epoch) => sample(epoch, "C", fault))));
  expect(outcomesOf(trials)).toEqual(["error", "error", "error"]);
});

it("reads Python's NaN and Infinity wherever a chunk ends, and leaves them alone in text", async () => {
  const text = 'say "NaN\\" Infinity';
  const log = inspectJson([sample(1, "VALUE", { messages: [{ role: "user", content: text }], store: "LIMIT" })]);
  const json = JSON.stringify(log).replace('"VALUE"', "NaN").replace('"LIMIT"', "-Infinity");
  for (const cut of [0, 1, 2, 3]) {
    const { trials } = await read(json.replace(":NaN", `:${" ".repeat(65_535 - json.indexOf(":NaN") - cut)}NaN`));
    expect(trials).toMatchObject([{ outcome: "error", steps: [{ text }] }]);
  }
  expect(await refusalOf(json.replace(":NaN", ":Nil"))).toContain("The JSON is damaged");
});

it("lets the first scorer decide, and says so", async () => {
  const { trials, warnings } = await read(
    inspectJson([sample(1, "", { scores: { tone: { value: "C" }, match: { value: "I" } } })]),
  );
  expect(outcomesOf(trials)).toEqual(["bad"]);
  expect(warnings).toEqual(['Only the first scorer, "match", decides. Passed over: "tone".']);
});

it("reads a killed run from its journal, with the later of two saves of a sample, and warns", async () => {
  const { eval: run, plan } = inspectHeader({ dataset: { sample_ids: [1, 2] }, config: { epochs: 2 } });
  const saves = ["I", "C"].map((value) => ["samples/1_epoch_1.json", sample(1, value)]);
  const { trials, warnings } = await read(zip([["_journal/start.json", { eval: run, plan }], ...saves]));
  expect(outcomesOf(trials)).toEqual(["good"]);
  expect(warnings).toEqual([
    'The run did not finish: its status is "started".',
    "The file holds 1 of the 4 trials that the run planned.",
  ]);
});

it("gives each call its approval, even where ids repeat", async () => {
  const calls = [10, 900, 500, 20].map((amount) => call("same", amount));
  const trial = await trialOf({
    messages: calls.map((one) => asking(one)),
    events: [
      approval(calls[1], "escalate"),
      approval(calls[1], "reject"),
      approval(calls[2], "modify", { modified: call("same", 50) }),
      approval(calls[3], "approve", { approver: "auto" }),
    ],
  });
  expect(trial.records_approvals).toBe(true);
  expect(callsOf(trial)).toMatchObject([
    { args: { amount: 10 }, ran: true, approval: null },
    { args: { amount: 900 }, ran: false, approval: { approved: false, by: "desk" } },
    { args: { amount: 50 }, ran: true, approval: { approved: true, by: "desk" } },
    { args: { amount: 20 }, ran: true, approval: null },
  ]);
});

it("adds the calls that only events show, and writes out attachments", async () => {
  const inner = { event: "tool", ...call("inner", "attachment://abc"), result: "attachment://abc" };
  const trial = await trialOf({
    messages: [
      asking(call("a", 1), call("b", "x")),
      { role: "tool", tool_call_id: "a", content: "", error: { type: "timeout", message: "Too slow" } },
      { role: "tool", tool_call_id: "b", content: "", error: { type: "parsing", message: "No number" } },
    ],
    events: [{ event: "model" }, { event: "tool", ...call("a", 1), events: [inner] }],
    attachments: { abc: "all of it" },
    metadata: { severity: "high", trace_id: "t-1" },
  });
  expect(trial).toMatchObject({ severity: "high", trace_id: "t-1", records_approvals: false });
  expect(callsOf(trial)).toMatchObject([
    { ran: true, output: "Too slow" },
    { ran: false, output: "No number" },
    { args: { amount: "all of it" }, output: "all of it" },
  ]);
});

it("refuses a tool event that it cannot read, rather than lose the call", async () => {
  const log = inspectJson([sample(1, "C", { events: [{ event: "model" }, { event: "tool", id: "a" }] })]);
  expect(await refusalOf(log)).toContain("The value at samples[0].events[1].function is not as Inspect writes it");
});

it("pools another run, sets another plan apart, and refuses the same run in the other format", async () => {
  const samples = [sample(1, "C")];
  const again = inspectJson(samples, inspectHeader({ run_id: "run-2" }));
  const prompted = inspectJson(samples, inspectHeader({ run_id: "run-3" }, { plan: { steps: [{ solver: "react" }] } }));
  expect(systemsIn((await read(inspectEval(samples), again)).trials)).toBe(1);
  expect(systemsIn((await read(inspectEval(samples), prompted)).trials)).toBe(2);
  expect(await refusalOf(inspectEval(samples), inspectJson(samples))).toContain("is also at samples/1_epoch_1.json of");
});
