import * as z from "zod";
import type { ProgressOptions } from "../../api/administration.js";
import type { Erasure, ErasureInput } from "../../api/audit.js";
import type { RunRef } from "../../gate/events.js";
import { CALL_JUDGED } from "../../ladder/events.js";
import { isEvent } from "../../ledger/events.js";
import { KeyedHash } from "../../ledger/keyed.js";
import type { SqlValue } from "../../store/driver.js";
import { unseal } from "../../store/log.js";
import type { View } from "../../store/transaction.js";
import { authorize } from "../access/roles.js";
import { CHECKPOINTED_RUNS } from "../checkpoints/table.js";
import { requireDecision } from "../decisions/read.js";
import { DECISIONS, type DecisionRow, isWaiting } from "../decisions/tables.js";
import { name, parseInput, runName } from "../input.js";
import { PLANS } from "../plans/tables.js";
import { requireAgent } from "../policies/current.js";
import { requireRun } from "../runs/read.js";
import { inRun, nameKey } from "../runs/serials.js";
import { findRun } from "../runs/table.js";
import type { Session } from "../session.js";
import { blankContents, erasureOf } from "./blank.js";

/** Calls for each turn under the write lock. The gate's own requests come in between. */
const BATCH = 100;

export const erasureInput = z
  .strictObject({ agent: name, run: runName, subject: name, decision: name })
  .partial()
  .refine(
    (given) => /^(agent,run|(agent,)?subject|decision)$/.test(namesIn(given)),
    "Name one thing to erase: `run` with its `agent`, `subject`, or `decision`",
  );

function namesIn(given: object): string {
  return Object.entries(given)
    .flatMap(([field, value]) => (value === undefined ? [] : [field]))
    .sort()
    .join();
}

/** Some calls, as SQL over the table of decisions. */
type Calls = [where: string, ...parameters: SqlValue[]];

export async function erase(session: Session, input: ErasureInput, options: ProgressOptions = {}): Promise<Erasure> {
  const { store, identity } = session;
  const { agent, run, subject, decision } = parseInput(erasureInput, input);
  // A subject is erased for every agent or for one by name, never quietly for only those that the caller can see.
  authorize(identity, "administer", decision === undefined ? (agent ?? null) : undefined);
  const eraser = new Eraser(session, options);
  if (decision !== undefined) {
    await store.inspect((view) => requireDecision(view, identity, decision));
    await eraser.calls(["key = ?", decision]);
  } else if (agent !== undefined && run !== undefined) {
    await store.inspect((view) => requireRun(view, { agent, run }));
    await eraser.calls(inRun({ agent, run }));
    await eraser.runReasons({ agent, run });
  } else if (subject !== undefined) {
    const hashed = await store.inspect(async (view) => {
      if (agent !== undefined) await requireAgent(view, agent).catch((error) => unlessKnown(view, agent, error));
      return new KeyedHash(view.head.secret).fingerprint("subject", subject);
    });
    const runs = await eraser.calls(agent ? ["subject = ? AND agent = ?", hashed, agent] : ["subject = ?", hashed]);
    // Either may have come before any call.
    const plans = await store.inspect(async ({ rows }) => [
      ...(await rows.find(PLANS, "subject = ?", [hashed])),
      ...(await rows.find(CHECKPOINTED_RUNS, "subject = ?", [hashed])),
    ]);
    for (const each of [...runs, ...plans.filter((plan) => (agent ?? plan.agent) === plan.agent)])
      await eraser.runReasons(each);
  }
  return eraser.result();
}

/** An agent that has left the policy can still be erased. A misspelt one must not pass for having nothing to erase. */
async function unlessKnown(view: View, agent: string, error: unknown): Promise<void> {
  if ((await view.connection.query("SELECT 1 FROM standings WHERE agent = ? LIMIT 1", [agent])).length === 0)
    throw error;
}

export function isUnderWay(row: DecisionRow): boolean {
  return isWaiting(row) || row.state === "released";
}

class Eraser {
  readonly #session: Session;
  readonly #options: ProgressOptions;
  readonly #open = new Set<string>();
  #erased = 0;

  constructor(session: Session, options: ProgressOptions) {
    this.#session = session;
    this.#options = options;
  }

  /** Returns the runs that the calls belong to. */
  async calls(calls: Calls): Promise<RunRef[]> {
    const [where, ...parameters] = calls;
    const [{ total } = { total: 0 }] = await this.#session.store.inspect(({ connection }) =>
      connection.query<{ total: number }>(`SELECT count(*) AS total FROM decisions WHERE ${where}`, parameters),
    );
    const runs = new Map<string, RunRef>();
    let done = 0;
    const whole = async (_: View, row: DecisionRow): Promise<number[]> =>
      isUnderWay(row) ? [] : [row.seq, ...row.contents];
    for await (const rows of this.#inBatches(calls, whole)) {
      for (const { id } of rows.filter(isUnderWay)) this.#open.add(id);
      for (const { agent, run } of rows.filter((row) => !row.canary))
        if (run !== null) runs.set(nameKey({ agent, run }), { agent, run });
      done += rows.length;
      this.#options.onProgress?.(done, total);
    }
    return [...runs.values()];
  }

  /** Its plans, and the reason for its outcome, which is also copied to each call of the run, whatever its subject. */
  async runReasons(ref: RunRef): Promise<void> {
    const { store, identity } = this.#session;
    const own = (await store.inspect((view) => findRun(view, ref)))?.contents ?? [];
    if (own.length === 0) return;
    this.#erased += await store.write((tx) => blankContents(tx, own, identity.name));
    for await (const _ of this.#inBatches(inRun(ref), copiesOfRunReasons));
  }

  result(): Erasure {
    return erasureOf(this.#erased, this.#open);
  }

  async *#inBatches(
    [where, ...parameters]: Calls,
    eventsOf: (view: View, row: DecisionRow) => Promise<number[]>,
  ): AsyncGenerator<DecisionRow[], void> {
    const { store, identity } = this.#session;
    const clause = `${where} AND key > ? ORDER BY key LIMIT ${BATCH}`;
    for (let after: string | undefined = ""; after !== undefined; ) {
      const values: SqlValue[] = [...parameters, after];
      const { rows, erased } = await store.write(async (tx) => {
        const rows = await tx.rows.find(DECISIONS, clause, values);
        const events: number[][] = [];
        for (const row of rows) events.push(await eventsOf(tx, row));
        const erased = await blankContents(tx, events.flat(), identity.name);
        // Erasing a call withdraws its canary, which is then no longer open.
        for (const [index, { id, canary }] of rows.entries())
          if (canary) rows[index] = await tx.rows.require(DECISIONS, id);
        return { rows, erased };
      });
      this.#erased += erased;
      yield rows;
      after = rows[BATCH - 1]?.id;
    }
  }
}

async function copiesOfRunReasons(view: View, { judgments, contents }: DecisionRow): Promise<number[]> {
  if (!judgments.run_person && !judgments.run_judge) return [];
  const copies: number[] = [];
  // The row has only the latest judgment from each source, so the events themselves are asked.
  for (const seq of contents) {
    const event = unseal(await view.event(seq));
    if (isEvent(CALL_JUDGED, event) && event.facts.source.startsWith("run_")) copies.push(seq);
  }
  return copies;
}
