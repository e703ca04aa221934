import { expect, it } from "vitest";
import { render } from "../../src/cli/terminal/text.js";
import { assistedView } from "../../src/cli/views/horizon.js";
import { leastHelp } from "../../src/features/horizon/assisted.js";
import { readHelped } from "../../src/features/horizon/help-levels.js";
import { clopperPearson } from "../../src/stats/binomial.js";
import { refusalOf, save } from "../formats/files.js";

const level = (help, good, tasks = 20) =>
  Array.from({ length: tasks }, (_, task) => `a,t${task},${help},${task < good}`);
const assess = async (rows, levels = undefined, threshold = undefined) =>
  leastHelp(await readHelped([save(["agent,task,help,outcome", ...rows.flat()].join("\n"))], { levels }), threshold);

it("tells the least help that meets the threshold from the least that is shown to", async () => {
  const report = await assess([level(10, 20), level(0, 5), level("2.0", 16)]);
  const [agent] = report.agents;
  expect(agent).toMatchObject({ least_help: { observed: "2", shown: "10" }, monotone: true, notes: [] });
  expect(agent.levels).toMatchObject([
    { help: "0", meets: "no", tasks_first_met: 5 },
    { help: "2", meets: "observed", good: 16, trials: 20, tasks_first_met: 11 },
    { help: "10", meets: "shown", tasks_first_met: 4 },
  ]);
  expect(agent.levels[1].success.low).toBeCloseTo(clopperPearson(16, 20).low);
  expect(render(assistedView(report), false)).toContain("is 2, but the least whose interval shows it is 10");
});

it("gains no certainty from repeating one task", async () => {
  const { agents } = await assess([Array(200).fill("a,t,0,good")]);
  expect(agents[0].least_help).toEqual({ observed: "0", shown: null });
});

it("says when more help did worse, when levels had other tasks, and when none is enough", async () => {
  const rows = [level("none", 2), level("Hint", 19), level("plan", 1, 10)];
  const order = ["none", "hint", "plan", "pairing"];
  const [agent] = (await assess(rows, order)).agents;
  expect(agent).toMatchObject({ least_help: { observed: "hint" }, monotone: false, tasks_never_met: 1 });
  expect(agent.notes).toEqual([
    expect.stringMatching(/"plan" is below "hint", and their intervals do not overlap. It misses/),
    'No trials at "pairing".',
    expect.stringContaining('20 tasks were tried at "plan"'),
  ]);
  expect((await assess(rows, order, 0.99)).agents[0].least_help).toEqual({ observed: null, shown: null });
});

it.each([
  [undefined, /order is unknown.*--levels/],
  [["none"], /"hint" is not in --levels/],
  [["none", "hint", "None"], /repeated/],
])("guesses no order for named levels, given %j", async (levels, message) => {
  expect((await refusalOf(assess([level("none", 2), level("hint", 9)], levels))).message).toMatch(message);
});
