import type { ProgressOptions } from "../../../api/administration.js";
import type { Scorecard, ScorecardQuery } from "../../../api/scorecard.js";
import { authorize, maySee } from "../../../core/access/roles.js";
import { parseInput } from "../../../core/input.js";
import { currentPolicy } from "../../../core/policies/current.js";
import { EVAL_CYCLES } from "../../../core/scores/tables.js";
import type { Session } from "../../../core/session.js";
import { keyPrefix } from "../../../store/paging.js";
import { Accumulator } from "../accumulator.js";
import { scorecardQuery, spanOf } from "../query.js";
import { boundsOf, Criteria } from "./policies.js";
import { type Reading, readRuns, readSingleCalls } from "./reading.js";
import { SLICE, Slices, seqAt } from "./slices.js";

/** Covers the runs that had begun when it was asked for. Each is read as it stands when its turn comes. */
export async function getScorecard(
  { store, identity }: Session,
  input: ScorecardQuery = {},
  { onProgress }: ProgressOptions = {},
): Promise<Scorecard> {
  authorize(identity, "read evidence");
  const query = parseInput(scorecardQuery, input);
  authorize(identity, "read evidence", query.agent);
  const { since, until } = spanOf(query);
  const { from, to, ...setting } = await store.read(async (view) => ({
    from: await seqAt(view, since),
    to: await seqAt(view, until),
    now: view.now,
    criteria: await Criteria.read(view),
    bounds: new Map((await currentPolicy(view))?.policy.agents.map((agent) => [agent.name, boundsOf(agent)])),
  }));
  const slices = new Slices(store);
  const accumulator = new Accumulator(query);
  const wanted = (agent: string): boolean => (query.agent ?? agent) === agent && maySee(identity, agent);
  const agents = query.agent === undefined ? (await agentsWithRuns(slices)).filter(wanted) : [query.agent];
  const part = (index: number): Reading => ({
    ...setting,
    slices,
    onRun: (record) => accumulator.add(record),
    onReached: (seq) => onProgress?.(index * (to - from) + Math.min(seq, to) - from, (agents.length + 1) * (to - from)),
  });

  for (const [index, agent] of agents.entries()) await readRuns(part(index), agent, from, to);
  await readSingleCalls(part(agents.length), wanted, since, Math.min(until, setting.now + 1));
  await readJudging(slices, accumulator, wanted);
  return accumulator.finish("ledger", (agent) => setting.bounds.get(agent)?.allowances ?? []);
}

/** Those that have left the policy too. It steps from each agent's keys straight to the next one's. */
async function agentsWithRuns(slices: Slices): Promise<string[]> {
  const agents: string[] = [];
  for (let after = ""; ; ) {
    const [found] = await slices.read(({ connection }) =>
      connection.query<{ agent: string }>("SELECT agent FROM runs WHERE key >= ? ORDER BY key LIMIT 1", [after]),
    );
    if (!found) return agents;
    agents.push(found.agent);
    [, , after] = keyPrefix(found.agent);
  }
}

async function readJudging(
  slices: Slices,
  accumulator: Accumulator,
  wanted: (agent: string) => boolean,
): Promise<void> {
  for (let after: string | undefined = ""; after !== undefined; ) {
    const values: string[] = [after];
    const cycles = await slices.read(({ rows }) =>
      rows.find(EVAL_CYCLES, `key > ? ORDER BY key LIMIT ${SLICE}`, values),
    );
    for (const { agent, action, version, calls, time, scored } of cycles) {
      if (scored && wanted(agent))
        accumulator.addJudging({ agent, action, version, began_at: calls?.from ?? time, cost: scored.cost });
    }
    after = cycles[SLICE - 1]?.id;
  }
}
