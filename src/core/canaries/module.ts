import { DECISION_EXPIRED, DECISION_FINISHED, DECISION_MADE, DECISION_REVIEWED } from "../../gate/events.js";
import type { EventType, LedgerEvent } from "../../ledger/events.js";
import { dispatcher, type Fold, fold, type StoreModule } from "../../store/module.js";
import type { Rows } from "../../store/rows.js";
import { DECISION_FOLDS } from "../decisions/folds.js";
import { DECISIONS, type DecisionRow } from "../decisions/tables.js";
import { keepAnswer } from "../reviewers/folds.js";
import { blankRun } from "../runs/folds.js";
import { RUN_SERIALS } from "../runs/serials.js";
import { RUNS, type RunRow, runKey } from "../runs/table.js";
import { CANARY_ANSWERED, CANARY_FINISHED, CANARY_MADE, CANARY_RUN_ENDED } from "./events.js";
import { play } from "./play.js";
import { canaryRunKey, findCanaryRun } from "./runs.js";
import { CANARIES_MIGRATIONS, SCRIPTS } from "./scripts.js";

const foldDecision = dispatcher(DECISION_FOLDS);

/** Fills in the decision's own row as a real event would, and no other table. */
function foldAs<Facts>(type: EventType<Facts, unknown>, rows: Rows, event: LedgerEvent<NoInfer<Facts>>): Promise<void> {
  return foldDecision(rows, { ...event, type: type.name });
}

async function runOf(rows: Rows, { agent, run_serial: serial }: DecisionRow): Promise<RunRow | null> {
  return serial === null ? null : rows.require(RUNS, runKey({ agent, serial }));
}

async function reveal(rows: Rows, ids: readonly string[], passed: boolean): Promise<void> {
  for (const id of ids) {
    await rows.update(DECISIONS, id, ({ canary, ...row }) => ({
      ...row,
      canary: canary && { ...canary, revealed: canary.revealed ?? { why: canary.why, passed } },
    }));
  }
}

async function revealWithRun(rows: Rows, id: string, passed: boolean): Promise<void> {
  const row = await rows.require(DECISIONS, id);
  if (row.canary) await reveal(rows, (await runOf(rows, row))?.canary?.calls ?? [id], passed);
}

const CANARY_FOLDS: Fold[] = [
  fold(CANARY_MADE, async (rows, event) => {
    const { id, at, agent, run: name, version, hold, canary } = event.facts;
    await foldAs(DECISION_MADE, rows, { ...event, time: at });
    let run_serial: string | null = null;
    if (name !== null) {
      const ref = { agent, run: name };
      const run = (await findCanaryRun({ rows }, ref)) ?? blankRun(ref, { seq: event.seq, time: at });
      const calls = [...(run.canary?.calls ?? []), id];
      run_serial = run.serial;
      rows.put(RUN_SERIALS, { key: canaryRunKey(ref), serial: run_serial });
      rows.put(RUNS, { ...run, version, last_at: at, ended_at: null, uses: 1, calls: calls.length, canary: { calls } });
    }
    await rows.update(DECISIONS, id, (row) => ({ ...row, run_serial, released_at: hold ? null : at, canary }));
  }),

  fold(CANARY_FINISHED, async (rows, event) => {
    const { id, at } = event.facts;
    const facts = { ...event.facts, status: "succeeded", source: "agent", by: null } as const;
    await foldAs(DECISION_FINISHED, rows, { ...event, time: at, facts });
    const run = await runOf(rows, await rows.require(DECISIONS, id));
    if (run) rows.put(RUNS, { ...run, last_at: at });
  }),

  fold(CANARY_ANSWERED, async (rows, event) => {
    const { id, answer, passed } = event.facts;
    await foldAs(DECISION_REVIEWED, rows, event);
    const state = answer === "reject" ? "rejected" : "denied";
    await rows.update(DECISIONS, id, (row): DecisionRow => ({ ...row, state, verdict: "deny", rule: "canary" }));
    await revealWithRun(rows, id, passed);
    await keepAnswer(rows, event, passed ? "passed" : "caught");
  }),

  fold(DECISION_EXPIRED, (rows, { facts }) => revealWithRun(rows, facts.id, false)),

  // Look-ups whose canary never came would otherwise pass for real for ever.
  fold(CANARY_RUN_ENDED, async (rows, { facts }) => {
    const run = await rows.require(RUNS, runKey(facts));
    rows.put(RUNS, { ...run, ended_at: facts.ended_at });
    const ids = run.canary?.calls ?? [];
    if (!(await rows.getMany(DECISIONS, ids)).some((row) => row?.state === "held")) await reveal(rows, ids, false);
  }),
];

export const canariesModule: StoreModule = {
  migrations: CANARIES_MIGRATIONS,
  projections: [],
  own: [SCRIPTS],
  folds: CANARY_FOLDS,
  deadlines: [{ table: SCRIPTS, meet: play }],
};
