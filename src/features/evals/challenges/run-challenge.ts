import { hash } from "node:crypto";
import * as z from "zod";
import type { PairInput } from "../../../api/challenges.js";
import type { Json } from "../../../api/common.js";
import { messageOf, RungsError } from "../../../api/errors.js";
import type { ChallengeRun, RunChallengeOptions } from "../../../api/eval-runs.js";
import { snapshot } from "../../../api/json.js";
import { itemsOf } from "../../../api/pages.js";
import type { Rungs } from "../../../api/rungs.js";
import { name, parseInput } from "../../../core/input.js";
import { canonical } from "../../../ledger/json.js";
import { mapBounded } from "../map-bounded.js";
import { scorePairs } from "./score-pairs.js";
import { MAX_PAIRS, PAIRS_AT_ONCE, sendPairs, stillOpen } from "./send.js";

/** An input, and how the ledger is told what the incumbent made of it. */
interface Task {
  input: Json;
  incumbent: { decision: string } | { input: Json; incumbent: Json };
}

const DEFAULT_CALLS = 1000;

const settings = z.object({
  challenge: name,
  challenger: z.custom((value) => typeof value === "function", "must be a function").optional(),
  items: z.array(z.looseObject({})).max(MAX_PAIRS).optional(),
  limit: z.int().min(1).max(MAX_PAIRS).optional(),
  concurrency: z.int().min(1).max(PAIRS_AT_ONCE).optional(),
});

/** Runs the challenger over the incumbent's inputs, adds the pairs, and has the scorers that have earned it judge them. */
export async function runChallenge<Input = Json>(
  rungs: Rungs,
  options: RunChallengeOptions<Input>,
): Promise<ChallengeRun> {
  const { challenge: id, items, limit, concurrency } = parseInput(settings, options);
  const { challenger, signal, onWarning } = options;
  if (!challenger && (items ?? limit ?? concurrency) !== undefined)
    throw new RungsError("invalid_input", "items, limit and concurrency need a challenger to run.");
  signal?.throwIfAborted();
  const room = MAX_PAIRS - (await stillOpen(rungs, id)).pairs.total;
  const given = items?.map(({ input, incumbent }, index): Task => {
    const pair = {
      input: snapshot(input, `items[${index}].input`),
      incumbent: snapshot(incumbent, `items[${index}].incumbent`),
    };
    return { input: pair.input, incumbent: pair };
  });

  const attempt = async ({ input, incumbent }: Task): Promise<PairInput> => {
    signal?.throwIfAborted();
    try {
      const output = await challenger?.(structuredClone(input) as Input, { signal });
      return { ...incumbent, challenger: snapshot(output ?? null, "Its output") };
    } catch (error) {
      signal?.throwIfAborted();
      onWarning?.(`The challenger failed on an input, which counts as a loss: ${messageOf(error)}`);
      return { ...incumbent, challenger: null };
    }
  };
  async function* pairs(): AsyncGenerator<PairInput[]> {
    const most = Math.min(room, limit ?? given?.length ?? DEFAULT_CALLS);
    // In the inputs' order and not as they finish, so that slow failures cannot fall behind quick successes.
    for await (const tasks of challenger ? inGroups(given ?? storedCalls(rungs, id), most) : [])
      yield await mapBounded(tasks, concurrency ?? 4, attempt);
  }
  const sent = await sendPairs(rungs, id, pairs());
  return { ...sent, ...(await scorePairs(rungs, sent.challenge, options)) };
}

async function* storedCalls(rungs: Rungs, id: string): AsyncGenerator<Task> {
  const seen = new Set<string>();
  for await (const { decision, input } of itemsOf((after) => rungs.listChallengeCalls(id, { after }))) {
    const key = hash("sha256", canonical(input));
    if (!seen.has(key)) yield { input, incumbent: { decision } };
    seen.add(key);
  }
}

async function* inGroups(tasks: AsyncIterable<Task> | Iterable<Task>, most: number): AsyncGenerator<Task[]> {
  const group: Task[] = [];
  let taken = 0;
  for await (const task of tasks) {
    if (++taken > most) break;
    if (group.push(task) === PAIRS_AT_ONCE) yield group.splice(0);
  }
  if (group.length > 0) yield group;
}
