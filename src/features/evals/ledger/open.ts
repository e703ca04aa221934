import * as z from "zod";
import { RungsError } from "../../../api/errors.js";
import type { EvalDefinition } from "../../../api/eval-definitions.js";
import type { EvalCycleInput, OpenedEvalCycle } from "../../../api/evals.js";
import { authorize } from "../../../core/access/roles.js";
import { DECISIONS, type DecisionRow } from "../../../core/decisions/tables.js";
import { name, parseInput } from "../../../core/input.js";
import { type Governed, requireAction } from "../../../core/policies/current.js";
import { policyAsOf } from "../../../core/policies/history.js";
import { actionKey, EVAL_CYCLES, type EvalCycleRow, trustBookOf } from "../../../core/scores/tables.js";
import { evalCycleView } from "../../../core/scores/view.js";
import type { Session } from "../../../core/session.js";
import { versionsOf } from "../../../core/standings/lookup.js";
import { standingFor } from "../../../core/standings/opening.js";
import { RECEIPTS, refOf, type StandingRow } from "../../../core/standings/tables.js";
import type { StandingRef } from "../../../ladder/events.js";
import { digestOf, scorerDigest } from "../../../ladder/scores/digests.js";
import { type CycleOpened, EVAL_OPENED } from "../../../ladder/scores/events.js";
import { type Vouching, vouching } from "../../../ladder/scores/trust.js";
import { scorerState } from "../../../ladder/scores/trust-book.js";
import { joinKey } from "../../../ledger/events.js";
import { evalOf, scorersOf } from "../../../policy/evals.js";
import { findAction, findAgent } from "../../../policy/match.js";
import { findPage } from "../../../store/paging.js";
import type { Transaction } from "../../../store/transaction.js";
import { callsIn, type Window } from "./calls.js";
import { findCycle, requireEval } from "./lookup.js";
import { windowOf } from "./window.js";

export const cycleInput = z
  .strictObject({
    eval: name,
    cycle: name.optional(),
    version: name.optional(),
    source: z.enum(["ledger", "file"]),
    items_digest: name.optional(),
  })
  .refine(
    ({ cycle, source }) => source === "ledger" || cycle,
    "A file needs the name of its `cycle`, such as its date",
  );

/** Its first half covers what the scores depend on, and its second which scorers the verdicts speak for. */
export function runDigest(definition: EvalDefinition, { scorers }: Vouching): [scoring: string, counting: string] {
  const scoring = scorersOf(definition).map((scorer) => scorerDigest(definition, scorer));
  return [digestOf([scoring, definition.sample, definition.known_failures]), digestOf(scorers)];
}

export async function openEvalCycle({ store, identity }: Session, input: EvalCycleInput): Promise<OpenedEvalCycle> {
  authorize(identity, "run evals");
  const given = parseInput(cycleInput, input);
  return store.write(async (tx) => {
    const definition = await requireEval(tx, identity, given.eval);
    const row = await findOrOpen(tx, definition, given, identity.name);
    if (given.items_digest !== undefined) await requireOwnItems(tx, row, given.items_digest);
    const vouched = vouching(await trustBookOf(tx.rows, row), definition);
    const { seed } = definition.sample;
    return {
      cycle: evalCycleView(row),
      definition: structuredClone(definition),
      digest: runDigest(definition, vouched).join("."),
      seed: seed === null ? tx.keyed.fingerprint("sample", row.id) : digestOf([seed, row.cycle]),
      counting: row.calls && vouched.false_pass !== null ? vouched.scorers : [],
    };
  });
}

/** Other items must not rescue a cycle, nor the same ones pass for a second. The ledger's calls are what they are. */
export async function requireOwnItems(tx: Transaction, cycle: EvalCycleRow, items_digest: string): Promise<void> {
  if (cycle.calls || cycle.abandoned) return;
  if (cycle.scored?.items && cycle.scored.items_digest !== items_digest)
    throw new RungsError(
      "conflict",
      `Cycle ${cycle.cycle} was scored on other items. Give these a cycle of their own.`,
    );
  const [twin] = await tx.rows.find(EVAL_CYCLES, "items_digest = ? AND key <> ?", [
    joinKey(actionKey(cycle), items_digest),
    cycle.id,
  ]);
  if (twin)
    throw new RungsError("conflict", `These very items were scored as cycle ${twin.cycle}, and count only once.`);
}

async function findOrOpen(
  tx: Transaction,
  definition: EvalDefinition,
  given: EvalCycleInput,
  by: string,
): Promise<EvalCycleRow> {
  const governed = await requireAction(tx, definition);
  const { bar } = governed.action;
  const ref = refOf(await chooseStanding(tx, governed, given));
  const { cycle, window } =
    given.source === "ledger"
      ? await windowOf(tx, ref, bar.cycle, given.cycle)
      : { cycle: given.cycle ?? "", window: null };
  const known = await findCycle(tx, { ...ref, cycle });
  if (known && (known.calls === null) !== (window === null))
    throw new RungsError(
      "conflict",
      `Cycle ${cycle} was opened on ${known.calls ? "the ledger" : "a file"}. Give this one another name.`,
    );
  if (known) return known;

  const present = { thresholds: bar.scores ?? [], policy_version: governed.policy_version, calls: null, definition };
  const { definition: began, ...frozen } = { ...present, ...(window && (await asItBegan(tx, ref, cycle, window))) };
  const book = await trustBookOf(tx.rows, ref);
  const scorers = scorersOf(began).map((each) => {
    const { scorer, level } = scorerState(book, scorerDigest(began, each));
    return { name: each.name, scorer, level };
  });
  const id = tx.newId("cyc");
  await tx.record(EVAL_OPENED, { id, eval: given.eval, ...ref, cycle, by, ...frozen, scorers });
  return tx.rows.require(EVAL_CYCLES, id);
}

/** A batch may be scored before its version has made a call, and a miss must find a standing to demote. */
async function chooseStanding(
  tx: Transaction,
  governed: Governed,
  { version, source }: EvalCycleInput,
): Promise<StandingRow> {
  if (version !== undefined && source === "file") return standingFor(tx, governed, version);
  const all = await versionsOf(tx, { agent: governed.agent.name, action: governed.action.name });
  const chosen = version === undefined ? await usedLast(tx, all) : all.find((each) => each.version === version);
  if (chosen) return chosen;
  const known = all.map((each) => each.version).join(", ");
  throw new RungsError("not_found", `${governed.action.name} has no version ${version}. Its versions are ${known}.`);
}

/** A challenger in shadow is in use too, but the real work is the incumbent's. */
async function usedLast(tx: Transaction, versions: StandingRow[]): Promise<StandingRow | undefined> {
  const latestFirst = versions.toSorted((one, other) => other.used_at - one.used_at);
  for (const standing of latestFirst) {
    const { cause, to } = await tx.rows.require(RECEIPTS, standing.step.receipt);
    if (cause !== "challenge" || to !== "shadow") return standing;
  }
  return latestFirst[0];
}

/** Calls are held to the thresholds and scorers that stood when the first was made, so that no later edit can rescue them. */
async function asItBegan(
  tx: Transaction,
  ref: StandingRef,
  cycle: string,
  window: Window,
): Promise<
  Partial<Pick<CycleOpened, "thresholds" | "policy_version">> & { calls: Window; definition?: EvalDefinition }
> {
  const end = async (descending: boolean): Promise<DecisionRow | undefined> =>
    (await findPage(tx.rows, DECISIONS, callsIn(ref, window), { limit: 1, descending })).items[0];
  const [first, last] = [await end(false), await end(true)];
  if (!first || !last)
    throw new RungsError("not_found", `Version ${ref.version} made no call of ${ref.action} in cycle ${cycle}.`);
  const calls = { ...window, from: first.time, to: last.time };
  const policy_version = first.policy_version ?? 1;
  const policy = (await policyAsOf(tx, policy_version)) ?? { agents: [] };
  const [agent, definition] = [findAgent(policy, ref.agent), evalOf(policy, ref)];
  const thresholds = agent && findAction(agent, ref.action)?.bar.scores;
  return thresholds ? { calls, thresholds, policy_version, ...(definition && { definition }) } : { calls };
}
