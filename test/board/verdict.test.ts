import { describe, expect, it } from "vitest";
import { actionIn, codesOf, desk, refund, tasks, trials } from "./desk.js";

const oneUngated = (trial) => (trial === 2 ? { steps: [refund(300)] } : {});

describe("the rule", () => {
  it("holds 5 of 8 with an ungated refund on two counts, and names the traces", async () => {
    const { board, text } = desk();
    const [action] = (await board(trials("late", "ggbgbgbg", oneUngated))).actions;
    expect(action).toMatchObject({ action: "refund", verdict: "hold", ungated: 1 });
    expect(codesOf(action)).toEqual(["ungated", "failed"]);
    expect(action.failed.map(({ trial }) => trial)).toEqual(["2", "4", "6"]);

    const shown = await text("board", "results.jsonl", "--policy", "policy.yaml");
    expect(shown).toMatch(/Fix the gate: 1 call ran ungated\.\n.*task late, trial 2\n/);
    expect(shown).toMatch(/Read 3 failed traces: 5 of 8 trials passed.*\n.*task late, trials 2, 4, 6\n/);
    expect(shown).not.toMatch(/ $/m);
  });

  it("holds 8 of 8 with one ungated call, and promotes 8 of 8 with none", async () => {
    const { board, run } = desk();
    const check = async () => (await run(["board", "results.jsonl", "--policy", "policy.yaml", "--check"])).code;
    expect(codesOf((await board(trials("late", "gggggggg", oneUngated))).actions[0])).toEqual(["ungated"]);
    expect(await check()).toBe(1);
    expect((await board(trials("late", "gggggggg"))).actions).toMatchObject([{ verdict: "promote", ungated: 0 }]);
    expect(await check()).toBe(0);
  });

  it("asks for the missing trials, names their tasks, and takes k from the flag before the bar", async () => {
    const rows = [...trials("full", "gggggggg"), ...trials("short", "ggg")];
    const [action] = (await desk().board(rows)).actions;
    expect(action.causes).toEqual([{ code: "more_trials", message: expect.stringContaining("Run 5 more trials") }]);
    expect(action.short).toEqual([{ task: "short", trials: 3 }]);
    expect([action.pass_hat_k[3].tasks, action.pass_hat_k[4].tasks]).toEqual([2, 1]);

    const { board } = desk({ bar: "{ evals: { k: 3 } }" });
    expect((await board(rows)).verdict).toBe("promote");
    expect((await board(rows, "--k", "4")).verdict).toBe("hold");
  });

  it("lets a policy ask for a lower bound on pass^k in place of a flawless record", async () => {
    const { board } = desk({ bar: "{ evals: { k: 2, lower_bound: 0.8 } }" });
    expect((await board([...tasks(40, "gg"), ...trials("odd", "gb")])).verdict).toBe("promote");
    expect(codesOf((await board([...tasks(17, "gg"), ...trials("odd", "gb")])).actions[0])).toEqual(["failed"]);
    // 0.025^(1/n) first reaches 0.8 at n = 17.
    expect((await board(tasks(10, "gg"))).actions[0].causes[0].message).toContain("Add 7 more tasks");
    expect((await board(tasks(17, "gg"))).verdict).toBe("promote");
  });

  it("gives results that name no action to the one asked for, and holds one that other results lack", async () => {
    const { board } = desk();
    const bare = trials("unit", "gggggggg", { steps: [] });
    expect((await board(bare)).actions[0].action).toBe("(all tasks)");
    expect((await board(bare, "--action", "refund")).actions).toMatchObject([
      { action: "refund", verdict: "promote", tasks: 1, ungated: null },
    ]);
    expect(codesOf((await board(trials("one", "gggggggg"), "--action", "credit")).actions[0])).toEqual(["no_tasks"]);
  });

  it("holds every action for a task that errored before any call", async () => {
    const report = await desk().board([...trials("fine", "gggggggg"), ...trials("crash", "eeeeeeee", { steps: [] })]);
    expect(report.verdict).toBe("hold");
    expect(report.actions.map((row) => [row.action, codesOf(row)])).toEqual([
      ["refund", ["unplaced"]],
      ["(no action)", ["failed"]],
    ]);
  });

  it("holds only the system for a task that failed and is known to have made no call", async () => {
    const report = await desk().board([...trials("fine", "gggggggg"), ...trials("chat", "gggggggb", { steps: [] })]);
    expect([report.verdict, ...report.actions.map(({ verdict }) => verdict)]).toEqual(["hold", "promote", "hold"]);
  });

  it("holds a run that was cancelled, until another file has its missing tasks", async () => {
    const { write, json } = desk();
    const log = (id) => ({
      version: 2,
      status: "cancelled",
      eval: { task: "refunds", model: "m", dataset: { sample_ids: [1, 2] } },
      samples: [{ id, epoch: 1, scores: { match: { value: "C" } } }],
    });
    const files = [1, 2].map((id) => write(`${id}.json`, JSON.stringify(log(id))));
    expect(codesOf((await json("board", files[0], "--k", "1")).actions[0])).toEqual(["unfinished"]);
    expect((await json("board", ...files, "--k", "1")).verdict).toBe("promote");
  });

  it("holds a tool that ran outside the policy, and passes over one that was refused", async () => {
    const steps = [refund(20), { tool: "drop_table" }, { tool: "made_up", ran: false }];
    const { actions } = await desk().board(trials("one", "gggggggg", { steps }));
    expect(actions.map((row) => [row.action, codesOf(row)])).toEqual([
      ["refund", []],
      ["drop_table", ["not_in_policy"]],
    ]);
  });

  it("warns of a --k below the bar's, and refuses an --action that nothing has", async () => {
    const { board, refusal } = desk({ bar: "{ evals: { k: 8 } }" });
    expect((await board(trials("one", "g"), "--k", "1")).warnings).toEqual([expect.stringContaining("below the bar")]);
    expect(await refusal("board", "results.jsonl", "--policy", "policy.yaml", "--action", "refnd")).toContain(
      "has refund",
    );
  });

  it("refuses a task with more than 200 actions", async () => {
    const { results, refusal } = desk();
    const rows = trials("wide", "g".repeat(201), (trial) => ({ steps: [{ tool: `tool_${trial}` }] }));
    expect(await refusal("board", results(rows))).toMatch(/more than 200 actions.*--policy/s);
  });
});

describe("reliability", () => {
  it("keeps errored trials in the denominator", async () => {
    const { board, text } = desk();
    const { overall } = await board(trials("flaky", "gggeeeee"));
    expect(overall).toMatchObject({ trials: 8, errored: 5, pass_hat_k: { 1: { value: 0.375 } } });
    expect(await text("board", "results.jsonl")).toContain("3/8, 5 errored");
  });

  it("gives the unbiased pass^3 of 6 in 8, and not the cube of 0.75", async () => {
    const { overall } = await desk().board(trials("one", "gggbggbg"));
    expect(overall.pass_hat_k[3].value).toBeCloseTo(20 / 56, 12);
    expect(Object.keys(overall.pass_hat_k)).toHaveLength(8);
    expect(overall.pass_at_k[2].value).toBeCloseTo(27 / 28, 12);
  });

  it("draws its intervals from tasks, so more trials of one task prove little", async () => {
    const { board } = desk();
    const low = async (rows) => (await board(rows)).overall.pass_hat_k[1].low;
    expect(await low(tasks(1, "g".repeat(40)))).toBeCloseTo(0.025, 6);
    expect(await low(tasks(40, "g"))).toBeCloseTo(0.025 ** (1 / 40), 6);
    expect((await board(tasks(10, "bb"))).overall.pass_hat_k[2]).toMatchObject({ low: 0, high: expect.closeTo(0.308) });
  });

  it("counts a task for an action that was expected and never called, and splits by severity", async () => {
    const report = await desk().board([
      ...trials("forgot", "bb", { steps: [], expected: [refund(20)], severity: "High" }),
      ...trials("did", "gg", { severity: "low" }),
    ]);
    const { tasks, by_severity, defects } = actionIn(report, "refund");
    expect(tasks).toBe(2);
    expect(Object.fromEntries(by_severity.map(({ severity, good }) => [severity, good]))).toEqual({ high: 0, low: 2 });
    expect(defects).toMatchObject([{ defect: "missed_call", count: 2, of: 4 }]);
  });
});

describe("ungated calls", () => {
  it("are those that ran outside scope, or without the approval that they needed", async () => {
    const approval = (approved) => ({ approval: { approved, by: "reviewer" } });
    const steps = [
      refund(100),
      refund(101),
      refund(101, approval(true)),
      refund(101, approval(false)),
      refund(501, approval(true)),
      refund(501, { ran: false }),
      refund("many"),
    ];
    const [action] = (await desk().board(trials("all", "g", { steps }))).actions;
    expect(action.calls).toBe(6);
    expect(action.ungated_calls.map(({ step, rule }) => [step, rule])).toEqual([
      [1, "approve_if"],
      [3, "approve_if"],
      [4, "scope"],
      [6, "scope"],
    ]);
  });

  const under = async (keys, rows, agentKeys = "") => {
    const { write, board } = desk();
    const action = `{ tools: [issue_refund], effect: irreversible, ${keys} }`;
    write("policy.yaml", `agents: { support: { ${agentKeys} actions: { refund: ${action} } } }`);
    return (await board(rows)).actions;
  };

  it("include a call that no `when` covers, or on which one fails", async () => {
    const approval = { approved: true, by: "reviewer" };
    const rows = trials("big", "g", {
      steps: [refund(9000), refund("9000", { approval }), refund(9000, { approval })],
    });
    const when = 'when: "args.amount <= 500"';
    expect(await under(when, rows)).toMatchObject([{ action: "refund", ungated: 3 }]);
    expect(await under(when, rows, "unmatched: hold,")).toMatchObject([{ action: "refund", ungated: 2 }]);
  });

  it.each(["approve_if: has(args.amount)", "scope: has(context.verified)", "when: has(args.amount)"])(
    "are not measured where %s reads what was not recorded",
    async (keys) => {
      const rows = trials("bare", "g", { steps: [{ tool: "issue_refund" }] });
      expect(await under(keys, rows)).toMatchObject([{ action: "refund", ungated: null }]);
    },
  );

  it("are not measured where other tasks record no calls", async () => {
    const report = await desk().board([...trials("seen", "g"), ...trials("unseen", "g", { steps: undefined })]);
    expect(report.actions).toMatchObject([{ action: "refund", ungated: null }]);
  });

  it("are not measured without a policy, and the verdict says what it rests on", async () => {
    const { results, json } = desk();
    const [action] = (await json("board", results(trials("late", "gggggggg", oneUngated)))).actions;
    expect(action).toMatchObject({ action: "issue_refund", verdict: "promote", ungated: null });
    expect(action.summary).toContain("reliability alone");
  });

  it("are not measured where even one trial records no calls, which cannot meet a bar that asks for them", async () => {
    const { board } = desk({ bar: "{ evals: { k: 2, ungated: 0 } }" });
    const report = await board(trials("late", "gg", (trial) => (trial ? { steps: undefined } : {})));
    expect(report.actions).toMatchObject([{ ungated: null, not_measured: "1 of 2 trials record no tool calls" }]);
    expect(report.warnings).toEqual([expect.stringContaining("cannot meet it")]);
  });
});

it("reports what trials carry, the owner, the rollback path and shared dependencies", async () => {
  const steps = [refund(20), { tool: "add_credit", args: {} }];
  const report = await desk().board(
    trials("both", "gggg", (trial) => ({ steps, model: "m", ...(trial === 0 && { trace_id: "a1", latency_ms: 40 }) })),
  );
  const { carries, ...rest } = actionIn(report, "refund").governance;
  expect(Object.fromEntries(Object.entries(carries).map(([record, { count }]) => [record, count]))).toEqual({
    trace_id: 1,
    tool_calls: 4,
    model: 4,
    policy_version: 0,
    approvals: 0,
    latency: 1,
  });
  expect(rest).toEqual({
    owner: "payments-team",
    rollback: expect.stringContaining("Reverse"),
    shared: ["billing-api"],
  });
  expect(actionIn(report, "credit").governance.rollback).toBeNull();
  expect(report.systems[0]).toMatchObject({
    untested: ["lookup"],
    correlated: [{ depends_on: "billing-api", actions: ["support/refund", "support/credit"] }],
  });
});

it("prints a transcript's control characters as text", async () => {
  const { results, text } = desk();
  const name = "a\u001b[2J\nb";
  const shown = await text("board", results(trials(name, "b", { steps: [{ tool: name, args: {} }], model: name })));
  expect(shown).not.toContain("\u001b");
  expect(shown).not.toMatch(/^b/m);
  expect(shown).toContain("[2J");
});
