import { CHECKPOINTED_RUNS } from "../../../core/checkpoints/table.js";
import { DECISIONS, type DecisionRow } from "../../../core/decisions/tables.js";
import { serialAt } from "../../../core/runs/serials.js";
import { RUNS, type RunRow, runKey } from "../../../core/runs/table.js";
import { idFloor } from "../../../ledger/ids.js";
import type { RunRecord } from "../record.js";
import { type CallHistory, eventsNeeded } from "./history.js";
import { type Bounds, type Criteria, NO_BOUNDS } from "./policies.js";
import { SLICE, type Slices } from "./slices.js";
import { Story } from "./story.js";

const RUNS_AT_ONCE = 50;
/** Calls that name no run have no index, so this many keys are stepped over in a snapshot to find them. */
const KEYS_SCANNED = 500;

export interface Reading {
  slices: Slices;
  criteria: Criteria;
  bounds: ReadonlyMap<string, Bounds>;
  now: number;
  onRun(record: RunRecord): void;
  /** How far through its events this part of the reading is. */
  onReached(seq: number): void;
}

/** One agent's runs whose first event is from `from` up to `to`. A run's serial is that event, so no other is read. */
export async function readRuns(reading: Reading, agent: string, from: number, to: number): Promise<void> {
  const { slices, criteria, now } = reading;
  const bounds = reading.bounds.get(agent) ?? NO_BOUNDS;
  const keyAt = (seq: number): string => runKey({ agent, serial: serialAt(seq) });
  for (let next = from; next < to; ) {
    const clause = `key >= ? AND key < ? ORDER BY key LIMIT ${RUNS_AT_ONCE}`;
    const stories = new Map<string, Story>();
    const rows = await slices.read(async (view) => {
      const found = await view.rows.find(RUNS, clause, [keyAt(next), keyAt(to)]);
      const real = found.filter(({ canary }) => !canary);
      const courses = await view.rows.getMany(CHECKPOINTED_RUNS, real.map(runKey));
      for (const [at, row] of real.entries()) {
        const criterion = await criteria.at(view, agent, firstSeq(row));
        stories.set(row.serial, Story.ofRun(row, courses[at], { criterion, bounds, now }));
      }
      return found;
    });
    const events = await slices.events(rows.flatMap(({ contents }) => contents));
    for (const { serial, contents } of rows)
      for (const event of contents.flatMap((seq) => events.get(seq) ?? [])) stories.get(serial)?.addEvent(event);
    for await (const calls of callsOf(slices, [...stories.keys()]))
      for (const history of await historiesOf(reading, calls))
        stories.get(history.call.run_serial ?? "")?.addCall(history);
    for (const story of stories.values()) reading.onRun(story.finish());
    const last = rows[RUNS_AT_ONCE - 1];
    next = last ? firstSeq(last) + 1 : to;
    reading.onReached(next);
  }
}

function firstSeq({ serial }: RunRow): number {
  return Number.parseInt(serial, 32);
}

/** In the order of the runs, and within each in the order made. However long a run is, it comes a slice at a time. */
async function* callsOf(slices: Slices, serials: readonly string[]): AsyncGenerator<DecisionRow[], void> {
  const find = (where: string, values: readonly string[]): Promise<DecisionRow[]> =>
    slices.read(({ rows }) => rows.find(DECISIONS, `${where} ORDER BY run_serial, key LIMIT ${SLICE}`, values));
  for (let left = serials; left.length > 0; ) {
    let calls = await find(`run_serial IN (${left.map(() => "?").join()})`, left);
    const cut = calls[SLICE - 1]?.run_serial;
    yield calls;
    if (!cut) return;
    for (let last = calls[SLICE - 1]; last; last = calls[SLICE - 1]) {
      calls = await find("run_serial = ? AND key > ?", [cut, last.id]);
      yield calls;
    }
    left = left.slice(left.indexOf(cut) + 1);
  }
}

async function historiesOf({ slices, bounds }: Reading, calls: readonly DecisionRow[]): Promise<CallHistory[]> {
  const real = calls.filter(({ canary }) => !canary);
  const needed = real.map((call) => eventsNeeded(call, bounds.get(call.agent)?.detailed.has(call.action) ?? false));
  const events = await slices.events(needed.flat());
  return real.map((call, at) => ({ call, events: needed[at]?.flatMap((seq) => events.get(seq) ?? []) ?? [] }));
}

/** The writes that name no run, made from `since` up to `until`. */
export async function readSingleCalls(
  reading: Reading,
  wanted: (agent: string) => boolean,
  since: number,
  until: number,
): Promise<void> {
  const { slices, criteria, bounds, now } = reading;
  const end = idFloor("dec", until);
  for (let after = idFloor("dec", since); after < end; ) {
    const criterionOf = new Map<DecisionRow, string | null>();
    await slices.read(async (view) => {
      const stop = `SELECT key FROM decisions WHERE key > ? AND key < ? ORDER BY key LIMIT 1 OFFSET ${KEYS_SCANNED}`;
      const upTo = (await view.connection.query<{ key: string }>(stop, [after, end]))[0]?.key ?? end;
      const clause = `key > ? AND key <= ? AND run_serial IS NULL ORDER BY key LIMIT ${SLICE}`;
      const calls = await view.rows.find(DECISIONS, clause, [after, upTo]);
      for (const call of calls.filter(({ agent, effect }) => wanted(agent) && effect !== "read"))
        criterionOf.set(call, await criteria.at(view, call.agent, call.seq));
      after = calls[SLICE - 1]?.id ?? upTo;
      reading.onReached((await view.rows.get(DECISIONS, after))?.seq ?? Infinity);
    });
    for (const history of await historiesOf(reading, [...criterionOf.keys()])) {
      const criterion = criterionOf.get(history.call) ?? null;
      reading.onRun(Story.ofCall(history, { criterion, bounds: bounds.get(history.call.agent) ?? NO_BOUNDS, now }));
    }
  }
}
