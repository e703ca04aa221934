import type { CheckpointedRun, CheckpointedRunSummary, RunEffect, SegmentFailure } from "../../api/checkpoints.js";
import {
  countEffects,
  countFailures,
  describeBudget,
  effectLabel,
  KIND_WORDS,
  type Label,
  runLabel,
  segmentLabel,
  UNDONE_STATE,
} from "../../api/run-account.js";
import { type Field, fields, table } from "../terminal/layout.js";
import { jsonLines, type Text, toned } from "../terminal/text.js";
import { count, shellWord, time } from "../terminal/words.js";
import { because } from "./labels.js";

const STATE_LINES = 40;
const LINE_CHARACTERS = 500;
const ARGUMENT_CHARACTERS = 60;
const TONES = { plain: "dim", good: "green", warn: "yellow", bad: "red" } as const;

function shown([words, mood]: Label, width = 0): Text {
  return toned(TONES[mood], words.padEnd(width));
}

export function checkpointedRunsView(
  runs: CheckpointedRunSummary[],
  { agent, open }: { agent?: string; open: boolean },
): Text[] {
  const whose = agent === undefined ? "There is" : `${agent} has`;
  if (runs.length === 0) return [`${whose} no ${open ? "open " : ""}checkpointed run.`];
  return table(
    ["RUN", "AGENT", "STATUS", "PASSED", "STARTED", "FAILURES"],
    runs.map((run) => ({
      cells: [
        run.run,
        run.agent,
        shown(runLabel(run)),
        `${run.saved} of ${run.of}`,
        time(run.started_at),
        countFailures(run),
      ],
      notes: run.status === "completed" ? [] : [run.summary],
    })),
  );
}

export function checkpointedRunView(run: CheckpointedRun): Text[] {
  const { agent, version, started_at, ended_at, failures, effects } = run;
  const all = Object.values(run.failure_kinds).reduce((sum, times) => sum + times, 0);
  return [
    toned("bold", `Run ${run.run} of ${agent}${version === "default" ? "" : ` (version ${version})`}`),
    ...fields([
      ["Status", shown(runLabel(run)), run.summary, nextStep(run)],
      ["Time", `started ${time(started_at)}${ended_at === null ? "" : `, ended ${time(ended_at)}`}`],
      ["Done when", run.plan?.done ?? null],
      planField(run),
      stateField(run),
      [
        "Failures",
        `${countFailures(run)}${all > failures.length ? `; the latest ${failures.length} follow` : ""}`,
        ...failures.map(failureLine),
      ],
      ["Budget used", describeBudget(run)],
      ["Effects", effects.length === 0 ? "none" : countEffects(run), ...effects.map(effectLine)],
    ]),
  ];
}

function nextStep({ status, decision, agent, run }: CheckpointedRun): string | null {
  if (status === "unknown") return `Find out, then: rungs settle ${decision} succeeded (or failed)`;
  if (status !== "waiting" && status !== "gave_up") return null;
  return `Its calls: rungs decisions --agent ${shellWord(agent)} --run ${shellWord(run)}`;
}

function planField(run: CheckpointedRun): Field {
  return [
    "Plan",
    `${run.saved} of ${count(run.of, "segment")} passed${run.plan ? "" : "; the plan has been erased"}`,
    ...(run.plan?.segments ?? []).map(({ name, done }, index) => [
      `${String(index + 1).padStart(String(run.of).length)}  `,
      shown(segmentLabel(run, index + 1), 10),
      `${name}: ${done}`,
    ]),
  ];
}

function stateField({ state, erased, saved, cause }: CheckpointedRun): Field {
  if (erased) return ["Last good state", "erased"];
  const flat = JSON.stringify(state);
  const lines = flat.length <= 60 ? [flat] : jsonLines(state);
  const kept = lines.slice(0, STATE_LINES).map((line) => line.slice(0, LINE_CHARACTERS));
  const cut = lines.some((line, index) => line !== kept[index]);
  return [
    "Last good state",
    ...kept,
    cut ? toned("dim", "Cut short: --json gives all of it.") : null,
    cause !== null && saved > 0 ? toned("dim", UNDONE_STATE) : null,
  ];
}

function failureLine({ segment, attempt, kind, reason }: SegmentFailure): Text {
  return `segment ${segment}, attempt ${attempt}, ${KIND_WORDS[kind]}${because(reason)}`;
}

function effectLine(each: RunEffect): Text {
  const { decision, segment, tool, args, effect, undo } = each;
  const given = args === null ? "" : JSON.stringify(args);
  return [
    `${decision}  segment ${segment}  ${tool}${effect === "irreversible" ? " (irreversible)" : ""}  `,
    shown(effectLabel(each)),
    undo && undo.state !== "succeeded" ? ` (${undo.decision})` : "",
    given &&
      toned("dim", `  ${given.length > ARGUMENT_CHARACTERS ? `${given.slice(0, ARGUMENT_CHARACTERS)}…` : given}`),
  ];
}
