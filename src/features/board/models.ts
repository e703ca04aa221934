import type { Pool } from "./gather.js";
import { carriedBy } from "./governance.js";
import { groupBy } from "./lists.js";
import { namedTasks } from "./named-tasks.js";
import { reliabilityOf, talliesOf } from "./reliability.js";
import type { ModelTotals, SystemBoard } from "./report.js";
import { largestK } from "./wording.js";

export function totalsByModel(systems: { board: SystemBoard; pool: Pool }[], apart: boolean): ModelTotals[] {
  const groups = groupBy(systems, ({ board: { system, files } }) => [
    JSON.stringify([{ ...system, prompt: null }, apart && files]),
  ]);
  return [...groups.values()].map((group) => {
    const [{ board }] = group as [(typeof systems)[number]];
    const names = group.map((each) => each.board.name);
    if (group.length === 1) return { name: board.name, systems: names, overall: board.overall };
    const { agent, version, model, provider } = board.system;
    const tasks = group.flatMap(({ pool }) => namedTasks(pool, null));
    const carries = carriedBy(tasks.flatMap(({ trials }) => trials));
    return {
      name: [...new Set([agent, version, model, provider])].filter(Boolean).join(" ") || "all",
      systems: names,
      overall: { ...reliabilityOf(talliesOf(tasks, null), largestK(board)), carries },
    };
  });
}
