import { describe, expect, it } from "vitest";
import { workspace } from "../support/cli.js";
import { callsOf, outcomesOf, read, refusalOf, sortedKeys, systemsIn, written } from "./files.js";
import { simulation, tau2, tauRun } from "./samples.js";

describe("τ-bench", () => {
  it("reads rewards, calls and the reference, and pools a crashed run with the others", async () => {
    const crashed = tauRun(3, 0, 0, { traj: [], info: { error: "Rate limit" } });
    const { trials, files } = await read([crashed, tauRun(3, 1, 1), tauRun(3, 2, 0.5)]);
    expect(files).toMatchObject([{ format: "tau-bench", trials: 3 }]);
    expect(outcomesOf(trials)).toEqual(["error", "good", "bad"]);
    expect(systemsIn(trials)).toBe(1);
    expect(trials[0]).toMatchObject({ note: "Rate limit", records_calls: false });
    expect(trials[1]).toMatchObject({ task: "3", trial: "1", expected: [{ tool: "refund", args: { amount: 20 } }] });
    expect(callsOf(trials[1])).toMatchObject([{ tool: "refund", args: { amount: 20 }, output: "done", ran: true }]);
  });

  it("gives each answer to its own call when ids repeat", async () => {
    const turn = (name, content) => [
      { role: "assistant", tool_calls: [{ id: "same", function: { name, arguments: "{not json" } }] },
      { role: "tool", tool_call_id: "same", content },
    ];
    const { trials } = await read([tauRun(1, 0, 1, { traj: [...turn("a", "first"), ...turn("b", "second")] })]);
    expect(callsOf(trials[0])).toMatchObject([
      { tool: "a", args: null, output: "first" },
      { tool: "b", args: null, output: "second" },
    ]);
  });

  it("refuses a run that is also in another file", async () => {
    expect(await refusalOf([tauRun(1, 0, 1)], [tauRun(1, 1, 1), tauRun(1, 0, 1)])).toMatch(
      /file-2: Trial "0" of task "1", at \[1\], is also at \[0\] of .*file-1/,
    );
  });
});

describe("τ²-bench", () => {
  it("reads the agent's calls and reference, without the simulated user's", async () => {
    const { trials, files } = await read(tau2([simulation(0, 1), simulation(1, 0)]));
    expect(files).toMatchObject([{ format: "tau2-bench", warnings: [] }]);
    expect(trials).toMatchObject([
      { system: { model: "model-a" }, suite: "telecom", task: "7", trial: "0", outcome: "good", latency_ms: 1250 },
      { outcome: "bad", defect: "wrong_state", time: Date.UTC(2026, 0, 2, 3, 4, 5, 500) },
    ]);
    expect(trials[0].steps).toMatchObject([{ tool: "refund", args: { amount: 20 }, output: "done" }]);
    expect(trials[0].expected).toEqual([
      { tool: "refund", args: { amount: 20 } },
      { tool: "hand_over", args: null },
    ]);
  });

  it("gives the same trials when the tasks follow the simulations", async () => {
    const file = tau2([simulation(0, 1), simulation(1, 0)]);
    expect((await read(sortedKeys(file))).trials).toEqual((await read(file)).trials);
  });

  it("counts 3 passes and 5 infrastructure errors as 3 of 8", async () => {
    const broken = { termination_reason: "infrastructure_error", reward_info: null, messages: null };
    const simulations = Array.from({ length: 8 }, (_, trial) => simulation(trial, 1, trial < 3 ? {} : broken));
    const report = await workspace().json("board", ...written(tau2(simulations)));
    expect(report).toMatchObject({ verdict: "hold", overall: { trials: 8, good: 3, errored: 5 } });
    expect(report.overall.pass_hat_k[1].value).toBeCloseTo(3 / 8);
  });

  it("does not guess a date that could be day first or month first", async () => {
    const { trials } = await read(tau2([simulation(0, 1, { start_time: "02/01/2026 03:04:05" })]));
    expect(trials[0].time).toBeNull();
  });

  it("holds running out of steps against the agent", async () => {
    const { trials } = await read(tau2([simulation(0, 0, { termination_reason: "max_steps" })]));
    expect(trials).toMatchObject([{ outcome: "bad", defect: "max_steps" }]);
  });

  it.each([
    [{ llm_args: { temperature: 0, seed: 5 } }, 1],
    [{ llm_args: { temperature: 1 } }, 2],
    [{ llm: "model-b" }, 2],
  ])("with a second run of %j finds %i system(s)", async (agent, systems) => {
    const { trials } = await read(tau2([simulation(0, 1)]), tau2([simulation(0, 1, { id: "other" })], agent));
    expect([trials.length, systemsIn(trials)]).toEqual([2, systems]);
  });

  it("refuses an earlier save of a resumed run beside the later one", async () => {
    const saves = [tau2([simulation(0, 1)]), tau2([simulation(0, 1), simulation(1, 1)])];
    expect(await refusalOf(...saves)).toContain("is also at simulations[0] of");
  });
});
