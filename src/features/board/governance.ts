import { dependenciesOf, type Policy } from "../../policy/policy.js";
import { wilson } from "../../stats/binomial.js";
import type { Graded } from "./grade.js";
import { groupBy, sumOf } from "./lists.js";
import { type Carried, RECORDS, type Share, type SystemBoard } from "./report.js";

export function shareOf(count: number, of: number): Share {
  return { count, of, ...(of === 0 ? { low: 0, high: 1 } : wilson(count, of)) };
}

export function carriedBy(trials: Graded[]): Carried {
  const carrying = (record: keyof Carried): number => sumOf(trials, ({ carries }) => Number(carries[record]));
  return Object.fromEntries(RECORDS.map((record) => [record, shareOf(carrying(record), trials.length)])) as Carried;
}

/** What one of this agent's actions shares with another action of any agent: if it fails, they fail together. */
export function correlatedRisks({ agents }: Policy, agentName: string): SystemBoard["correlated"] {
  const actions = agents.flatMap((agent) => agent.actions.map((action) => ({ agent, action })));
  return [...groupBy(actions, ({ agent, action }) => dependenciesOf(agent, action))]
    .filter(([, users]) => users.length > 1 && users.some(({ agent }) => agent.name === agentName))
    .map(([depends_on, users]) => ({
      depends_on,
      actions: users.map(({ agent, action }) => `${agent.name}/${action.name}`),
    }));
}
