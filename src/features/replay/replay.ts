import type { ReadOptions } from "../../formats/lines.js";
import { cycleStart } from "../../ladder/cycles.js";
import { type SimulatedStep, Simulation } from "../../ladder/simulation.js";
import type { ActionPolicy, Policy } from "../../policy/policy.js";
import { type History, readHistory } from "./history.js";
import type { ReplayedAction, ReplayReport } from "./report.js";
import { NONE, OUTCOME } from "./rows.js";

export type { ReplayedAction, ReplayedChange, ReplayReport } from "./report.js";

/** One action's ladder, with what has happened on it. */
interface Climb extends Pick<ReplayedAction, "agent" | "action" | "good" | "bad" | "unpicked" | "changes"> {
  simulation: Simulation;
  /** The agent's count of the labelled cycles that have begun, shared by its actions. */
  labelled: { begun: number };
}

/** What a policy would have done with a history. Nothing is stored. */
export async function replayHistory(path: string, policy: Policy, options: ReadOptions = {}): Promise<ReplayReport> {
  const history = await readHistory(path, policy, options);
  const climbs = new Map<ActionPolicy, Climb>();
  for (const { name: agent, actions } of policy.agents) {
    const labelled = { begun: 0 };
    for (const action of actions) {
      const tally = { good: 0, bad: 0, unpicked: 0, changes: [] };
      climbs.set(action, { agent, action: action.name, simulation: new Simulation(action), labelled, ...tally });
    }
  }
  const unpicked = play(history, climbs);
  const rows = history.rows.length;
  const actions = [...climbs.values()].flatMap(summarize);
  const evals_ignored = [...climbs]
    .filter(([{ bar }, { simulation }]) => bar.evals && simulation.standing())
    .map(([, { agent, action }]) => `${agent}/${action}`);
  return { rows, unpicked, unpicked_share: rows && unpicked / rows, evals_ignored, actions };
}

/** Feeds every row to its action's ladder, and returns how many had no outcome. */
function play(history: History, climbs: Map<ActionPolicy, Climb>): number {
  const { rows, times } = history;
  const order = timeOrder(times);
  const runs = foldRuns(history, order);
  const tracks = history.tracks.map(({ action, version }) => ({ bar: action.bar, version, climb: climbs.get(action) }));
  /** Each label's place among its agent's, from 1, by first appearance. */
  const places = new Int32Array(history.labels);
  let unpicked = 0;

  for (const index of order) {
    const { bar, version, climb } = tracks[rows.track(index)] as (typeof tracks)[number] & { climb: Climb };
    const time = times[index] as number;
    const own = rows.outcome(index);
    if (own === OUTCOME.unpicked) unpicked++;

    const run = rows.run(index);
    let outcome: SimulatedStep["outcome"] = null;
    if (run === NONE) outcome = countUnit(climb, own);
    else if (runs.last[run] === index) outcome = countUnit(climb, runs.outcome[run] as number);
    if (own === OUTCOME.critical) outcome = "critical";

    const label = rows.label(index);
    if (label !== NONE) places[label] ||= ++climb.labelled.begun;
    const cycle = bar.cycle === "labelled" ? (places[label] as number) : cycleStart(bar.cycle, time);
    const latest_cycle = bar.cycle === "labelled" ? climb.labelled.begun : cycle;

    for (const change of climb.simulation.step({ version, time, cycle, latest_cycle, outcome })) {
      const { from, to, cause } = change;
      climb.changes.push({ row: index + 1, time: isoTime(time), version: change.version, from, to, cause });
    }
  }
  return unpicked;
}

/** Row indexes by time. Rows of one instant keep the file's order. */
function timeOrder(times: number[]): Uint32Array {
  const order = new Uint32Array(times.length);
  let sorted = true;
  for (let index = 0; index < times.length; index++) {
    order[index] = index;
    if (index > 0 && (times[index] as number) < (times[index - 1] as number)) sorted = false;
  }
  return sorted ? order : order.sort((a, b) => (times[a] as number) - (times[b] as number) || a - b);
}

/** For each run, the row at which it counts, and the worst outcome among its rows. */
function foldRuns({ rows, runs }: History, order: Uint32Array): { last: Uint32Array; outcome: Uint8Array } {
  const last = new Uint32Array(runs);
  const outcome = new Uint8Array(runs);
  for (const index of order) {
    const run = rows.run(index);
    if (run === NONE) continue;
    last[run] = index;
    outcome[run] = Math.max(outcome[run] as number, rows.outcome(index));
  }
  return { last, outcome };
}

function countUnit(climb: Climb, outcome: number): "good" | "bad" | null {
  if (outcome === OUTCOME.unpicked) {
    climb.unpicked++;
    return null;
  }
  const word = outcome === OUTCOME.good ? "good" : "bad";
  climb[word]++;
  return word;
}

function isoTime(time: number): string {
  return new Date(time).toISOString();
}

/** Nothing for an action that the file never names. */
function summarize({ agent, action, simulation, good, bad, unpicked, changes }: Climb): ReplayedAction[] {
  const standing = simulation.standing();
  if (standing === undefined) return [];
  const { version, rung, basis, reviews_needed } = standing;
  return [{ agent, action, version, rung, basis, good, bad, unpicked, reviews_needed, changes }];
}
