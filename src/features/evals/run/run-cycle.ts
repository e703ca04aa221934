import { RungsError } from "../../../api/errors.js";
import type { RunEvalOptions } from "../../../api/eval-runs.js";
import type { EvalCycle, EvalOperations } from "../../../api/evals.js";
import { type CheckOptions, compileCheck } from "./checks.js";
import { openScorers } from "./open-scorers.js";
import { pacer } from "./pace.js";
import { survey } from "./passes.js";
import { samplerFor } from "./sample.js";
import { scoreCycle } from "./score-cycle.js";
import { fileSource, ledgerSource, listSource, type Source } from "./source.js";

type EvalLedger = Pick<EvalOperations, "listEvals" | "openEvalCycle" | "listEvalCalls" | "recordEvalScores">;

/** `commands` is false where the policy's author may not run programs. */
export async function runCycle(
  rungs: EvalLedger,
  options: RunEvalOptions,
  { commands }: { commands: boolean },
): Promise<EvalCycle> {
  const { signal, cache } = options;
  signal?.throwIfAborted();
  const given = await givenSource(options);
  const items_digest = await vet(rungs, options, given, { commands, signal });
  // The ledger refuses other items than it scored, so that they can neither rescue a verdict nor borrow one.
  const opened = await rungs.openEvalCycle({
    eval: options.eval,
    cycle: options.cycle,
    version: options.version,
    source: given ? "file" : "ledger",
    items_digest,
  });
  const { cycle, definition, seed } = opened;
  if (!cycle.resumable) return cycle;
  const scorers = await openScorers(definition, { cycle: cycle.id, seed, cache, commands, signal });
  try {
    const scores = await scoreCycle(scorers, opened, given ?? ledgerSource(rungs, cycle.id), options);
    const scored = await rungs.recordEvalScores(cycle.id, scores);
    const lapsed = scored.scores.filter(({ set_aside }) => set_aside === "known_failures");
    // Otherwise a mended panel would catch its known failures, and pass these items on what it said while broken.
    if (lapsed.some(({ name }) => definition.dials.some((dial) => dial.name === name))) scorers.panel?.disown();
    return scored;
  } finally {
    await scorers.panel?.close();
  }
}

/** An open cycle holds promotion, so all that can refuse a run comes before it is opened. Gives the items' digest. */
async function vet(
  rungs: EvalLedger,
  { eval: name }: RunEvalOptions,
  given: Source | null,
  options: CheckOptions,
): Promise<string | undefined> {
  const definition = (await rungs.listEvals()).items.find((each) => each.name === name)?.definition;
  // The ledger has the words for an eval that it lacks.
  if (!definition) return undefined;
  await Promise.all(definition.checks.map((check) => compileCheck(check, options)));
  return given ? (await survey(given, samplerFor(definition, ""), pacer(options.signal))).digest : undefined;
}

async function givenSource({ file, items }: RunEvalOptions): Promise<Source | null> {
  if (file !== undefined && items !== undefined) throw new RungsError("invalid_input", "Give file or items, not both.");
  if (typeof file === "string") return fileSource(file);
  if (Array.isArray(items)) return listSource(items);
  if (file === undefined && items === undefined) return null;
  throw new RungsError("invalid_input", file === undefined ? "items must be an array." : "file must be a path.");
}
