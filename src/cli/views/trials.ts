import type { TrialsReport } from "../../features/trials/run.js";
import type { TaskTally } from "../../features/trials/tally.js";
import { DEFAULT_K } from "../../policy/policy.js";
import { paragraphs, type Row, table } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { count, number, shellWord } from "../terminal/words.js";
import { wrap } from "../terminal/wrap.js";

const MAX_TASKS = 10;
const NOTE_END = 150;

export function trialsView(report: TrialsReport, policy: string | undefined): Text[] {
  const { file, k, ran, missing, good, bad, errored, tasks } = report;
  const trials = good + bad + errored;
  const failing = tasks.filter((task) => task.bad + task.errored > 0);
  const earlier = trials > ran ? ` This run added ${number(ran)}.` : "";
  const board = ["rungs board", shellWord(file)];
  if (policy !== undefined) board.push("--policy", shellWord(policy));
  if (k !== DEFAULT_K) board.push("--k", String(k));
  return paragraphs(
    wrap(
      `${count(trials, "trial")} of ${count(tasks.length, "task")}: ` +
        `${number(good)} good, ${number(bad)} bad, ${number(errored)} errored.${earlier}`,
    ),
    failing.length > 0 ? table(["TASK", "GOOD", "BAD", "ERRORED"], failing.slice(0, MAX_TASKS).map(rowOf)) : [],
    failing.length > MAX_TASKS ? [`And ${count(failing.length - MAX_TASKS, "more task")}.`] : [],
    missing > 0
      ? wrap(`Stopped with ${count(missing, "trial")} to go. To continue ${file}, run the same command with --resume.`)
      : [["Next: ", toned("bold", board.join(" "))]],
  );
}

function rowOf({ task, good, bad, errored, note }: TaskTally): Row {
  const text = (note ?? "").replace(/\s+/g, " ");
  // Some languages put the cause of a crash first, and others last.
  const brief = text.length > 2 * NOTE_END ? `${text.slice(0, NOTE_END)} … ${text.slice(-NOTE_END)}` : text;
  return { cells: [task, number(good), number(bad), number(errored)], notes: [toned("dim", brief)] };
}
