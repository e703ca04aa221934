import type { Page } from "../../api/common.js";
import { whyBlocked, whySetAside } from "../../api/cycle-words.js";
import type { JudgeDefinition } from "../../api/eval-definitions.js";
import type { CycleScore, DegradedJudge, EvalCycle, EvalItem, JudgeFault } from "../../api/evals.js";
import { whyVerdictStands } from "../../ladder/scores/verdict.js";
import { fields, paragraphs, table } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { count, number, percent, time } from "../terminal/words.js";
import { scoreLines } from "./eval-items.js";
import { levelLabel, thresholdText } from "./evals.js";

const STATUS_TONES = { open: "yellow", passed: "green", degraded: "red", abandoned: "red" } as const;
const RESULT_TONES = { met: "green", missed: "red", unmeasured: "yellow" } as const;

const REMEDIES: Record<JudgeFault, (key: string) => string> = {
  missing_key: (key) => `it has no key. Set ${key}.`,
  unauthorized: (key) => `its key was refused. Check ${key}.`,
  rejected: () => "its endpoint rejected the request. Check its `model` and `url`.",
  rate_limited: () => "it was rate limited. Lower its `concurrency`, or set `per_minute`.",
  timeout: () => "it did not answer in time. Raise its `timeout`, or lower its `concurrency`.",
  unavailable: () => "its endpoint failed or did not answer. Check that its provider is up, and its `url`.",
  refused: () => "it refused to judge. Read the rubric and the items for what it objects to.",
  cut_off: () => "its replies were cut off. Raise its `max_tokens`.",
  malformed: () => "its replies were not in the form asked for. Use a model with structured output.",
  budget: () => "the cycle's budget ran out. Raise `budget`, or lower the sample's `size`.",
};

export function cyclesView({ items, next }: Page<EvalCycle>): Text[] {
  if (items.length === 0) return ["No cycle has been scored. `rungs eval` scores one."];
  const rows = items.map((each) => ({
    cells: [each.id, each.eval, each.cycle, each.version, number(each.items), verdict(each)],
  }));
  const more = next === null ? [] : [toned("dim", "Raise --limit for older ones.")];
  return paragraphs(table(["ID", "EVAL", "CYCLE", "VERSION", "ITEMS", "VERDICT"], rows), more);
}

function verdict({ status, summary, blocked }: EvalCycle): Text {
  return [toned(STATUS_TONES[status], summary), blocked ? toned("red", " (blocked)") : ""];
}

export function cycleView(cycle: EvalCycle, panel: JudgeDefinition[], kept: EvalItem[] = []): Text[] {
  const { items, sampled, disputed, scored_at, cost, outcomes, receipt } = cycle;
  const hidden = kept.filter(({ awaiting }) => awaiting).length;
  const heading = [
    toned(STATUS_TONES[cycle.status], cycle.summary),
    toned("dim", `${cycle.eval}, cycle ${cycle.cycle}, version ${cycle.version}, ${cycle.id}`),
  ];
  if (scored_at === null)
    return paragraphs(
      heading,
      fields([
        ["Opened", `${time(cycle.opened_at)} by ${cycle.by}, and not scored`],
        ["Publication", cycle.blocked ? publication(cycle) : null],
        ["Next", ...nextSteps(cycle)],
      ]),
    );
  return paragraphs(
    heading,
    table(["SCORER", "SCORE", "THRESHOLD", "RESULT", "SCORED", "LEVEL"], cycle.scores.map(scoreRow)),
    fields([
      ["Publication", publication(cycle)],
      ["Set aside", ...cycle.scores.flatMap((score) => whySetAside(score) ?? [])],
      ["Items", `${number(items)}, ${number(sampled)} sampled, ${number(disputed)} disputed`],
      ["Judges", ...cycle.judges_degraded.map((judge) => degradedLine(judge, panel))],
      [
        "Cost",
        cost === null ? "unknown, since a judge has no `price`" : cost > 0 ? String(Number(cost.toPrecision(4))) : null,
      ],
      ["Outcomes", outcomes > 0 ? `recorded on ${count(outcomes, "call")}` : null],
      ["Demotion", receipt && `\`rungs receipt ${receipt}\``],
      ["Scored", `${time(scored_at)} by ${cycle.by}`],
      ["Next", ...nextSteps(cycle)],
    ]),
    kept.flatMap(({ id, name, scores }) => {
      const failed = scores?.filter(({ passed, disputed }) => passed === false || disputed) ?? [];
      return failed.length === 0 ? [] : [[toned("bold", name), toned("dim", `  ${id}`)], ...failed.flatMap(scoreLines)];
    }),
    hidden === 0
      ? []
      : [
          `Not shown: ${count(hidden, "item")} awaiting a label, which may have failed. \`rungs label\` reveals their scores.`,
        ],
  );
}

function nextSteps({ id, source, status, resumable, abandoned, scores }: EvalCycle): string[] {
  const anew = source === "file" ? " That frees its items to be scored under another name." : "";
  if (abandoned) return [`${abandoned.by} gave it up at ${time(abandoned.time)}, so it never passes.${anew}`];
  const changed = scores.some(({ set_aside }) => set_aside === "changed");
  const mend = changed ? "Put back what was changed" : "Mend the cause";
  const undecided = status === "open" || whyVerdictStands(scores) === null;
  return [
    resumable && `${mend} and score it again. Scores already paid for are reused.`,
    undecided && `An admin may give it up: \`rungs eval-cycles ${id} --abandon --reason TEXT\`.${anew}`,
  ].filter((step) => step !== false);
}

function scoreRow({ name, of, scored, failed, mean, share, threshold, result, level }: CycleScore) {
  const figures = [
    mean !== null && (threshold ? threshold.mean !== null : mean !== share) && `mean ${Number(mean.toFixed(4))}`,
    share !== null && threshold?.share !== null && `${percent(share)} pass`,
    scored > 0 && threshold && threshold.count !== null && `${number(failed)} failed`,
  ];
  return {
    cells: [
      name,
      figures.filter(Boolean).join(", ") || "none",
      thresholdText(threshold),
      result === null ? "-" : toned(RESULT_TONES[result], result),
      `${number(scored)} of ${number(of)}`,
      levelLabel(level),
    ],
  };
}

function publication(cycle: EvalCycle): Text {
  if (cycle.blocked) return toned("red", `blocked: a ${whyBlocked(cycle)}`);
  return cycle.status === "passed"
    ? "not blocked"
    : "not blocked: no scorer that fell short has earned the right to block";
}

function degradedLine({ judge, asked, failed, cause }: DegradedJudge, panel: JudgeDefinition[]): Text {
  const key = panel.find(({ name }) => name === judge)?.key_env ?? "the variable that its `key_env` names";
  // A newer server may know more causes.
  const remedy = Object.hasOwn(REMEDIES, cause) ? REMEDIES[cause](key) : `${cause}.`;
  return [toned("yellow", judge), ` failed ${number(failed)} of ${number(asked)}: ${remedy}`];
}
