import * as z from "zod";
import type { Identity, Page } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";
import type { Handoff, Run, RunQuery } from "../../api/runs.js";
import { describeCourse } from "../../gate/checkpoints/wording.js";
import type { RunRef } from "../../gate/events.js";
import { describeLowering } from "../../gate/run.js";
import { type Filter, findPage, keyPrefix } from "../../store/paging.js";
import type { View } from "../../store/transaction.js";
import { authorize, visibleTo } from "../access/roles.js";
import { findCanaryRun, revealedOfRun } from "../canaries/runs.js";
import { CHECKPOINTED_RUNS, type CheckpointedRunRow } from "../checkpoints/table.js";
import { DECISIONS } from "../decisions/tables.js";
import { isoTime, name, paging, parseInput } from "../input.js";
import type { Session } from "../session.js";
import { inRun } from "./serials.js";
import { findRun, OPEN_HANDOFF, RUNS, type RunRow, runKey } from "./table.js";
import { touchesOf } from "./touch-table.js";

const HANDOFF_CALLS = 100;

export const runRef = z.strictObject({ agent: name, run: name });
export const runQuery = z.strictObject({
  agent: name.optional(),
  handoff: z.boolean().optional(),
  awaiting: z.literal("outcome").optional(),
  ...paging,
});

export async function requireRun(view: View, ref: RunRef): Promise<RunRow> {
  const row = await findRun(view, ref);
  if (row) return row;
  throw new RungsError("not_found", `${ref.agent} has no run ${ref.run}.`);
}

export async function getRun({ store, identity }: Session, agent: string, run: string): Promise<Run> {
  const ref = parseInput(runRef, { agent, run });
  authorize(identity, "read evidence", agent);
  return store.read(async (view) => {
    const row = (await findRun(view, ref)) ?? (await findCanaryRun(view, ref)) ?? (await requireRun(view, ref));
    return { ...(await runView(view, row, identity)), ...(row.touches && { touches: await touchesOf(view, row) }) };
  });
}

export async function listRuns({ store, identity }: Session, input: RunQuery = {}): Promise<Page<Run>> {
  const { agent, handoff, awaiting, ...page } = parseInput(runQuery, input);
  authorize(identity, "read evidence", agent);
  const filters: Filter[] = [
    agent ? keyPrefix(agent) : undefined,
    handoff ? ["lowered = 1"] : undefined,
    awaiting && [OPEN_HANDOFF],
    visibleTo(identity),
  ];
  return store.read(async (view) => {
    const found = await findPage(view.rows, RUNS, filters, page);
    const items: Run[] = [];
    for (const row of found.items)
      if (!row.canary || identity.role !== "evaluator") items.push(await runView(view, row, identity));
    return { items, next: found.next };
  });
}

export async function runView(view: View, row: RunRow, identity: Identity): Promise<Run> {
  const { agent, run, calls, denials, cost, outcome } = row;
  const times = { started_at: isoTime(row.started_at), ended_at: isoTime(row.ended_at) };
  const canary = row.canary && (await revealedOfRun(view, row));
  const course = await view.rows.get(CHECKPOINTED_RUNS, runKey(row));
  const shown = {
    agent,
    run,
    ...times,
    calls,
    denials,
    cost,
    handoff: await handoffOf(view, row, course),
    ...(course && { checkpointed: true as const }),
    ...(canary && { canary }),
  };
  return identity.role === "agent"
    ? shown
    : { ...shown, outcome: outcome && { ...outcome, time: isoTime(outcome.time) } };
}

async function handoffOf(view: View, row: RunRow, course: CheckpointedRunRow | undefined): Promise<Handoff | null> {
  const { agent, run, lowered } = row;
  if (!lowered) return null;
  const [calls, ...parameters] = inRun({ agent, run });
  const clause = `${calls} AND state <> 'missed' ORDER BY key DESC LIMIT ?`;
  const latest = await view.rows.find(DECISIONS, clause, [...parameters, HANDOFF_CALLS]);
  return {
    time: isoTime(lowered.time),
    cause: lowered.cause,
    reason: course?.stage === "gave_up" ? describeCourse(course, "gave_up") : describeLowering(lowered.cause),
    evidence: [...lowered.evidence],
    state: latest.reverse().map(({ id, action, tool, state }) => ({ id, action, tool, state })),
  };
}
