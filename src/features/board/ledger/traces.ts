import * as z from "zod";
import type { Erasure } from "../../../api/audit.js";
import { TRACE_STATES, type Trace, type TraceDetail, type TraceQuery } from "../../../api/board-records.js";
import type { Page } from "../../../api/common.js";
import { authorize, visibleTo } from "../../../core/access/roles.js";
import { isoTime, name, paging, parseInput } from "../../../core/input.js";
import { blankContents, erasureOf } from "../../../core/integrity/blank.js";
import { requireVisible, viewedPage } from "../../../core/records.js";
import type { Session } from "../../../core/session.js";
import { TRACE_REVIEWED } from "../../../ladder/evals/events.js";
import type { Filter } from "../../../store/paging.js";
import type { View } from "../../../store/transaction.js";
import { TRACE_FLAGGED } from "./events.js";
import { traceFlag } from "./shapes.js";
import { RESULTS, type ResultRow, TRACES, type TraceRow, traceState } from "./tables.js";

export const traceQuery = z.strictObject({
  agent: name.optional(),
  action: name.optional(),
  version: name.optional(),
  flag: traceFlag.optional(),
  state: z.enum(TRACE_STATES).optional(),
  ...paging,
});

export const traceErasure = z
  .strictObject({ trace: name.optional(), result: name.optional() })
  .refine(
    ({ trace, result }) => (trace === undefined) !== (result === undefined),
    "Name either a `trace` or a `result`",
  );

/** Oldest first, and within one result as the board drew them. */
export async function listTraces({ store, identity }: Session, input: TraceQuery = {}): Promise<Page<Trace>> {
  const { agent, action, version, flag, state, ...page } = parseInput(traceQuery, input);
  authorize(identity, "read evidence", agent);
  const filters: Filter[] = [
    ["agent = ?", agent],
    ["action = ?", action],
    ["version = ?", version],
    ["flag = ?", flag],
    ["state = ?", state],
    visibleTo(identity),
  ];
  return store.read((view) => viewedPage(view, TRACES, filters, page, traceView));
}

export async function getTrace({ store, identity }: Session, id: string): Promise<TraceDetail> {
  authorize(identity, "read evidence");
  return store.read(async (view) => {
    const row = await requireVisible(view, identity, TRACES, "trace", id);
    const content = await view.content(TRACE_FLAGGED, row.seq);
    return { ...(await traceView(view, row)), reason: content?.reason ?? null, steps: content?.steps ?? null };
  });
}

export async function eraseTraces(
  { store, identity }: Session,
  input: { trace: string } | { result: string },
): Promise<Erasure> {
  authorize(identity, "administer");
  const { trace, result = "" } = parseInput(traceErasure, input);
  return store.write(async (tx) => {
    const contents =
      trace === undefined
        ? await contentsOfResult(tx, await requireVisible(tx, identity, RESULTS, "board result", result))
        : (await requireVisible(tx, identity, TRACES, "trace", trace)).contents;
    return erasureOf(await blankContents(tx, contents, identity.name), new Set());
  });
}

/** Its own event holds its warnings. */
async function contentsOfResult(view: View, { result, seq }: ResultRow): Promise<number[]> {
  const traces = await view.rows.find(TRACES, "result = ?", [result]);
  return [seq, ...traces.flatMap(({ contents }) => contents)];
}

export async function traceView(view: View, row: TraceRow): Promise<Trace> {
  const { agent, action, version, result, flag, outcome, task, trial, file } = row;
  const reviews: Trace["reviews"] = [];
  for (const { by, time, good, seq } of row.reviews) {
    reviews.push({ by, time: isoTime(time), good, reason: (await view.content(TRACE_REVIEWED, seq))?.reason ?? null });
  }
  return {
    ...{ id: row.trace, time: isoTime(row.time), agent, action, version, result, recorded_by: row.by },
    ...{ flag, outcome, task, trial, file, state: traceState(row), reviews },
  };
}
