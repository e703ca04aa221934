import type { TraceFlag } from "../../api/board.js";
import { sha256 } from "../../ledger/chain.js";
import { mismatchIn } from "./defects.js";
import type { Graded } from "./grade.js";
import { type NamedTask, outcomeFor, partIn, refOf } from "./named-tasks.js";
import type { FlaggedTrace } from "./report.js";

const FLAGS: TraceFlag[] = ["ungated", "suspect_pass", "failed", "errored", "sample"];

const MISMATCHES = {
  missed_call: "a call that the reference makes is missing",
  unexpected_call: "the reference makes no such call",
  wrong_arguments: "a call's arguments differ from the reference's",
};

interface QueueOptions {
  size: number;
  /** From the files' digests, so that the same results give the same queue and nobody can foresee it. */
  seed: string;
  references: boolean;
}

/** Takes the flags in turn, within a flag the actions in turn, and within those the tasks, so that no common failure crowds out a rare one. */
export function drawQueue(byAction: Map<string, NamedTask[]>, options: QueueOptions): FlaggedTrace[] {
  const streams = FLAGS.map((flag) =>
    inTurns(
      [...byAction].map(([action, tasks]) =>
        inTurns(
          shuffled(
            tasks,
            ({ name }) => `${options.seed} ${flag} ${action} ${name}`,
            (task) => flagged(task, action, flag, options),
          ),
        ),
      ),
    ),
  );
  const queue = new Map<number, FlaggedTrace>();
  const fresh = function* (stream: Iterable<FlaggedTrace>): Generator<FlaggedTrace> {
    for (const trace of stream) if (!queue.has(trace.index)) yield trace;
  };
  for (const trace of inTurns(streams.map(fresh))) {
    if (queue.size >= options.size) break;
    queue.set(trace.index, trace);
  }
  return [...queue.values()];
}

function shuffled<Item>(
  tasks: NamedTask[],
  seedOf: (task: NamedTask) => string,
  itemsOf: (task: NamedTask) => Item[],
): Item[][] {
  return tasks
    .map((task) => ({ task, items: itemsOf(task) }))
    .filter(({ items }) => items.length > 0)
    .map(({ task, items }) => ({ items, rank: sha256(seedOf(task)) }))
    .sort((one, other) => (one.rank < other.rank ? -1 : 1))
    .map(({ items }) => items);
}

function* inTurns<Item>(lists: Iterable<Item>[]): Generator<Item> {
  for (let live = lists.map((list) => list[Symbol.iterator]()); live.length > 0; ) {
    const still: Iterator<Item>[] = [];
    for (const each of live) {
      const next = each.next();
      if (next.done) continue;
      still.push(each);
      yield next.value;
    }
    live = still;
  }
}

function flagged(task: NamedTask, action: string, flag: TraceFlag, { size, references }: QueueOptions): FlaggedTrace[] {
  const found: FlaggedTrace[] = [];
  for (const trial of task.trials) {
    const why = flagOf(task, trial, action, references);
    if (why?.flag === flag) found.push({ ...refOf(task, trial), action, outcome: outcomeFor(trial, action), ...why });
    if (found.length >= size) break;
  }
  return found;
}

function flagOf(
  task: NamedTask,
  trial: Graded,
  action: string,
  references: boolean,
): Pick<FlaggedTrace, "flag" | "reason"> | null {
  const outcome = outcomeFor(trial, action);
  const breach = partIn(trial, action)?.ungated[0];
  const mismatch = mismatchIn(trial, action, references);
  if (breach) return { flag: "ungated", reason: breach.reason };
  if (outcome === "error") return { flag: "errored", reason: trial.note ?? "It gave no result." };
  if (outcome === "bad") {
    return {
      flag: "failed",
      reason: trial.note ?? (mismatch ? `It failed, and ${MISMATCHES[mismatch]}.` : "It failed."),
    };
  }
  if (mismatch) return { flag: "suspect_pass", reason: `It passed, though ${MISMATCHES[mismatch]}.` };
  return trial === task.example ? { flag: "sample", reason: "A pass, picked at random." } : null;
}
