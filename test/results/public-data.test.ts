import { isDeepStrictEqual } from "node:util";
import { expect, it } from "vitest";
import { workspace } from "../support/cli.js";
import { sharedData, WITHOUT_DATA } from "../support/shared-data.js";
import { callsOf, lines, readPaths, written } from "./files.js";

const boardOf = (name, skip) => workspace().json("board", sharedData(name) ?? skip(WITHOUT_DATA));

it.for([
  ["tau-bench/gpt-4o-airline.json", 50, 200, [0.42, 0.2733, 0.22, 0.2]],
  ["tau2-bench/grok-4-airline-4tasks-4trials.json", 4, 16, [0.4375, 0.2083, 0.0625, 0]],
  ["tau2-bench/gpt-4.1-retail-1trial.json", 40, 40, [0.85]],
  ["inspect/popularity-sonnet4-5epochs.eval", 10, 50, [0.66, 0.63, 0.61, 0.6, 0.6]],
  ["inspect/log_streaming.eval", 2, 4, [0.75, 0.5]],
  ["inspect/zstd-retry-mock.eval", 1, 1, [0]],
  ["inspect/arithmetic-with-tool.json", 2, 2, [1]],
])("gives the figures of %s", async ([name, tasks, trials, passHatK], { skip }) => {
  const { overall } = await boardOf(name, skip);
  expect(overall).toMatchObject({ tasks, trials });
  expect(Object.values(overall.pass_hat_k).map(({ value }) => Number(value.toFixed(4)))).toEqual(passHatK);
});

it("weighs tasks alike when they have 1 to 3 trials", async ({ skip }) => {
  const { overall, systems, files } = await boardOf("tau2-bench/grok-4-fast-airline-uneven.json", skip);
  expect(overall).toMatchObject({ tasks: 41, trials: 66 });
  expect(overall.pass_hat_k[1].value).toBeCloseTo(0.5122, 4);
  expect(new Set(systems[0].tasks.map(({ trials }) => trials.length))).toEqual(new Set([1, 2, 3]));
  expect(files[0].warnings).toEqual(["The file holds 66 of the 200 trials that the run planned."]);
});

it("passes neither an Inspect log without a score nor one without samples", async ({ skip }) => {
  const unscored = await boardOf("inspect/log_tool_call_error.json", skip);
  expect(unscored).toMatchObject({ verdict: "hold", overall: { trials: 1, good: 0, errored: 1 } });
  const empty = sharedData("inspect/2025-05-12T20-28-13-04-00_no-samples.json");
  expect(await workspace().refusal("board", empty)).toContain("The file holds no trials");
});

it.for([
  ["simple-cli", 2, { "openai:gpt-4.1-mini": [8, 8] }],
  ["node-package", 8, { "openai:gpt-3.5-turbo": [4, 8], "My custom function": [4, 8] }],
])("reports each provider and prompt of promptfoo's %s apart", async ([name, count, byProvider], { skip }) => {
  const { systems, models, overall } = await boardOf(`promptfoo/${name}.json`, skip);
  const found = {};
  for (const { system, overall: own } of systems) {
    const [good, trials] = found[system.model ?? system.provider] ?? [0, 0];
    found[system.model ?? system.provider] = [good + own.good, trials + own.trials];
  }
  expect(found).toEqual(byProvider);
  expect(models.map((model) => [model.overall.good, model.overall.trials])).toEqual(Object.values(byProvider));
  expect([overall.trials, Object.keys(overall.pass_hat_k)]).toEqual([8, ["1"]]);
  expect(systems).toHaveLength(count);
});

it("finds the airline file's calls, and which of its writes are right", async ({ skip }) => {
  const { trials } = await readPaths(sharedData("tau-bench/gpt-4o-airline.json") ?? skip(WITHOUT_DATA));
  const calls = trials.flatMap(callsOf);
  const named = (pattern) => calls.filter(({ tool }) => pattern.test(tool));
  expect(calls.filter(({ args, output }) => args !== null && output !== null)).toHaveLength(1164);
  expect(
    [/^(book|cancel|send|update)_/, /^transfer_/, /^(get_|search_|list_|calculate|think)/].map(
      (kind) => named(kind).length,
    ),
  ).toEqual([250, 48, 866]);
  expect(named(/^send_certificate/).filter(({ args }) => args.amount > 100)).toHaveLength(2);

  const rightOf = (name) => {
    const isRight = ({ expected }, { tool, args }) => expected.some((one) => isDeepStrictEqual(one, { tool, args }));
    const runs = trials
      .map((trial) => callsOf(trial).flatMap((call) => (call.tool === name ? isRight(trial, call) : [])))
      .filter((run) => run.length > 0);
    return [runs.flat().filter(Boolean), runs.flat(), runs.filter((run) => run.every(Boolean)), runs].map(
      ({ length }) => length,
    );
  };
  const table = {
    book_reservation: [1, 53, 0, 24],
    cancel_reservation: [41, 69, 22, 46],
    send_certificate: [6, 8, 6, 8],
    update_reservation_baggages: [6, 14, 6, 12],
    update_reservation_flights: [32, 104, 15, 58],
    update_reservation_passengers: [2, 2, 2, 2],
  };
  expect(Object.fromEntries(Object.keys(table).map((name) => [name, rightOf(name)]))).toEqual(table);
});

it.for([
  ["agentevals-tempo_export_with_batches", "dd547580319ab0312cee07f1def50dad", [["helm_list_releases", {}]]],
  ["strands-pydantic_ai_live_spans", "25664b7144ee8f957a50b6ff74dfa337", [["get_weather", { city: "Seattle" }]]],
  [
    "strands-smolagents_live_spans",
    "f63de90470d666fccdf71a2b9cb7d089",
    [
      ["web_search", { query: "population of Tokyo" }],
      ["final_answer", null],
    ],
  ],
  ["otlp-rag_earnings_agent", "b47d761fe79be88aee41342cdd527268", []],
])("joins the calls of %s", async ([name, trace_id, calls], { skip }) => {
  const traces = sharedData(`traces/${name}.json`) ?? skip(WITHOUT_DATA);
  const { trials, warnings } = await readPaths(
    traces,
    ...written(lines([{ task: "t", trial: 1, outcome: "good", trace_id }])),
  );
  expect([trials[0].records_calls, warnings]).toEqual([true, []]);
  expect(callsOf(trials[0]).map(({ tool, args }) => [tool, args])).toEqual(calls);
});
