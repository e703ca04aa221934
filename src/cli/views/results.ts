import type { BoardResult, RecordedAction } from "../../api/board-records.js";
import type { Page } from "../../api/common.js";
import { fields, paragraphs, table } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { count, number, time } from "../terminal/words.js";
import { indent, wrap } from "../terminal/wrap.js";

export function resultsView({ items, next }: Page<BoardResult>): Text[] {
  if (items.length === 0) return ["No result is recorded. `rungs board --record` records one."];
  const rows = items.map(({ id, agent, version, time: at, by, actions }) => {
    const held = actions.filter(({ verdict }) => verdict === "hold").length;
    const met = actions.filter(({ meets_bar }) => meets_bar).length;
    const asked = actions.filter(({ meets_bar }) => meets_bar !== null).length;
    const bars = asked === 0 ? "none asks" : `${met} of ${asked}`;
    return { cells: [id, agent, version, time(at), by, `${actions.length - held} promote, ${held} hold`, bars] };
  });
  return paragraphs(
    table(["ID", "AGENT", "VERSION", "RECORDED", "BY", "VERDICTS", "BARS MET NOW"], rows),
    next === null ? [] : ["There are older ones: raise --limit."],
  );
}

export function resultView(result: BoardResult): Text[] {
  return paragraphs(
    [toned("bold", `Board result ${result.id}`)],
    fields([
      ["Of", `${result.agent}, version ${result.version}`],
      ["Model", result.model],
      ["Tested", time(result.tested_at)],
      ["Recorded", `${time(result.time)} by ${result.by}`],
      ["Evaluator", result.evaluator],
      ["Files", ...result.files.flatMap(({ file, sha256 }) => [file, toned("dim", sha256)])],
      ["Queued", count(result.traces, "trace")],
      ["Warnings", ...(result.warnings?.map((warning) => toned("yellow", warning)) ?? ["erased"])],
    ]),
    table(["ACTION", "VERDICT", "K", "TASKS", "PASSED", "UNGATED", "BAR'S EVALS"], result.actions.map(actionRow)),
  );
}

function actionRow({ action, verdict, figures, causes, meets_bar, why_not }: RecordedAction): {
  cells: Text[];
  notes: Text[];
} {
  const { k, tasks, trials, failed, ungated } = figures;
  return {
    cells: [
      action,
      toned(verdict === "promote" ? "green" : "red", verdict),
      number(k),
      number(tasks),
      `${number(trials - failed)}/${number(trials)}`,
      ungated === null ? "not measured" : number(ungated),
      meets_bar === null ? "none" : meets_bar ? "met" : "not met",
    ],
    notes: why_not === null ? causes.map(({ message }) => message) : [`Not met: ${why_not}.`],
  };
}

/** Follows the board's own report, which has given the causes of each hold. */
export function recordedView({ id, agent, version, evaluator, traces, actions }: BoardResult): Text[] {
  const queued = traces > 0 ? ` Queued ${count(traces, "trace")}: see \`rungs traces list\`.` : "";
  const standing = ({ action, verdict, meets_bar, why_not }: RecordedAction): Text[] => {
    if (meets_bar === null) return [];
    if (meets_bar) return indent([action, toned("green", " meets"), " its bar's `evals`."]);
    return indent([
      action,
      toned("red", " does not meet"),
      ` its bar's \`evals\`${verdict === "hold" ? "" : `: ${why_not}`}.`,
    ]);
  };
  return [
    ...wrap(`Recorded ${id} for ${agent}, version ${version}, with the evaluator ${evaluator}.${queued}`),
    ...actions.flatMap(standing),
  ];
}
