import { randomUUID } from "node:crypto";
import { nameLike } from "../../gate/canary.js";
import { DAY_MS } from "../../ladder/cycles.js";
import { assess } from "../../ladder/judgments.js";
import { joinKey } from "../../ledger/events.js";
import { idFloor, makeId } from "../../ledger/ids.js";
import type { CanaryFault } from "../../policy/policy.js";
import type { Transaction } from "../../store/transaction.js";
import { judgmentsOf } from "../decisions/judging.js";
import { DECISIONS, type DecisionRow, QUEUES } from "../decisions/tables.js";
import { ANSWERS } from "../reviewers/tables.js";
import { findRun } from "../runs/table.js";
import { forge } from "./forge.js";
import { findCanaryRun } from "./runs.js";
import { SCRIPTS, type ScriptRow, type ScriptStep } from "./scripts.js";

/** The call that is copied is old enough to have left the inbox and the reviewer's mind. */
const [LEAST_AGE_MS, USUAL_AGE_MS] = [3_600_000, 7 * DAY_MS];
const CANDIDATES = 10;
const NAME_TRIES = 20;
const EARLIER_CALLS = 10;
const LONGEST_PAUSE_MS = 30_000;

/** Chooses the call to copy, its fault and its run's name, and lays out the steps. Null if no call will do. */
export async function cast(tx: Transaction, script: ScriptRow, faults: CanaryFault[]): Promise<ScriptRow | null> {
  let draws = 0;
  const draw = (): number => tx.keyed.draw("canary cast", joinKey(script.id, draws++));
  const first = Math.floor(draw() * faults.length);
  for (const id of await candidates(tx, script, draw())) {
    const source = await tx.rows.require(DECISIONS, id);
    if (!(await isUsable(tx, source))) continue;
    const run = source.run === null ? null : await unusedName(tx, script.agent, script.run ?? source.run, draw);
    if (run === undefined) continue;
    for (const fault of [...faults.slice(first), ...faults.slice(0, first)]) {
      if (!(await forge(tx, { ...script, run }, source, fault))) continue;
      return { ...script, run, cast: { source: id, fault, steps: await stepsTo(tx, source, script.due) } };
    }
  }
  return null;
}

/** Calls that someone approved as they were, on either side of a random moment. */
async function candidates(tx: Transaction, { agent, action, due }: ScriptRow, draw: number): Promise<Set<string>> {
  const approvedAs = joinKey(agent, action);
  const [oldest] = await tx.rows.find(ANSWERS, "approved_as = ? ORDER BY decision LIMIT 1", [approvedAs]);
  const [from, to] = [Math.max(oldest?.time ?? 0, due - USUAL_AGE_MS), due - LEAST_AGE_MS];
  const [moment, latest] = [idFloor("dec", Math.min(to, Math.floor(from + draw * (to - from)))), idFloor("dec", to)];
  const near = (where: string, order: string, ...bounds: string[]): Promise<{ decision: string }[]> =>
    tx.rows.find(ANSWERS, `approved_as = ? AND ${where} ORDER BY decision ${order} LIMIT ${CANDIDATES}`, [
      approvedAs,
      ...bounds,
    ]);
  const found = [
    ...(await near("decision >= ? AND decision < ?", "ASC", moment, latest)),
    ...(await near("decision < ?", "DESC", moment)),
  ];
  return new Set(found.map(({ decision }) => decision));
}

/** No call is copied twice, since a reviewer would know it again. */
async function isUsable(tx: Transaction, source: DecisionRow): Promise<boolean> {
  const isOver = !QUEUES.includes(source.state) && source.state !== "released";
  if (!isOver || !["good", "unjudged"].includes(assess(judgmentsOf(source), false))) return false;
  const copies = await tx.rows.find(DECISIONS, "canary = ? LIMIT 1", [source.seq]);
  return copies.length + (await tx.rows.find(SCRIPTS, "source = ? LIMIT 1", [source.id])).length === 0;
}

async function unusedName(
  tx: Transaction,
  agent: string,
  model: string,
  draw: () => number,
): Promise<string | undefined> {
  for (let tries = 0; tries < NAME_TRIES; tries++) {
    // Where runs are numbered and nearly every number of this length is taken, the next ones are a digit longer.
    const like = tries < NAME_TRIES / 2 || model.length > 255 ? model : model.replace(/\d(?=\D*$)/, "$&0");
    const ref = { agent, run: nameLike(like, draw) };
    if (!(await findRun(tx, ref)) && !(await findCanaryRun(tx, ref))) return ref.run;
  }
  return undefined;
}

/** The run's look-ups and then the hold, at the pace of the original. A write is never copied as if it had run. */
async function stepsTo(tx: Transaction, source: DecisionRow, start: number): Promise<ScriptStep[]> {
  const earlier = await tx.rows.find(DECISIONS, `run_serial = ? AND key < ? ORDER BY key DESC LIMIT ${EARLIER_CALLS}`, [
    source.run_serial ?? "",
    source.id,
  ]);
  const originals = earlier
    .flatMap(({ id, effect, state, seq, time, result }) =>
      effect === "read" && state === "succeeded" && result && result.seq < source.seq
        ? [
            { kind: "look_up" as const, source: id, seq, time },
            { kind: "result" as const, source: id, seq: result.seq, time: result.time },
          ]
        : [],
    )
    .sort((a, b) => a.seq - b.seq);

  const steps: ScriptStep[] = [];
  let before = originals[0]?.time ?? source.time;
  for (const { kind, source: of, time } of [
    ...originals,
    { kind: "hold" as const, source: source.id, time: source.time },
  ]) {
    const at = (steps.at(-1)?.at ?? start) + Math.min(time - before, LONGEST_PAUSE_MS);
    const tick = steps.filter((step) => step.at === at && step.kind !== "result").length;
    const id = steps.find((step) => step.source === of)?.id ?? makeId("dec", at, tick, randomUUID().slice(0, 6));
    steps.push({ at, kind, id, source: of });
    before = time;
  }
  return steps;
}
