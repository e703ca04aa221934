import type { CheckRecall, Eval, Scorer, ScorerLevel, Threshold } from "../../api/evals.js";
import { fields, paragraphs, table } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { count, number, percent, time } from "../terminal/words.js";
import { kappaText } from "./calibration.js";

const LEVEL_TONES = { report_only: "dim", counting: "cyan", blocking: "green" } as const;

export function levelLabel(level: ScorerLevel): Text {
  return toned(LEVEL_TONES[level], level.replace("_", "-"));
}

export function thresholdText(threshold: Threshold | null | undefined): string {
  if (!threshold) return "none";
  const { mean, share, count: most } = threshold;
  const limits = [
    mean !== null && `mean ≥ ${mean}`,
    share !== null && `≥ ${percent(share)} pass`,
    most !== null && `≤ ${number(most)} failed`,
  ];
  return limits.filter(Boolean).join(", ");
}

export function evalsView(evals: Eval[]): Text[] {
  if (evals.length === 0) return ["The policy in force has no evals. Add one under `evals`."];
  return paragraphs(...evals.map((each) => standings(each, false)), [toned("dim", "`rungs evals NAME` shows more.")]);
}

export function evalView(found: Eval): Text[] {
  const moves = found.moves.map(({ time: at, by, policy_version, name, from, to }) => ({
    cells: [time(at), name, thresholdText(from), thresholdText(to), by, String(policy_version)],
  }));
  const headings = ["THRESHOLD MOVED", "SCORER", "FROM", "TO", "BY", "POLICY"];
  return paragraphs(standings(found, true), moves.length > 0 ? table(headings, moves) : []);
}

function standings(found: Eval, detailed: boolean): Text[] {
  const { name, agent, action, thresholds, scorers, evidence, awaiting_labels, warnings } = found;
  const rows = scorers.map((scorer) => ({
    cells: [
      scorer.name,
      levelLabel(scorer.level),
      thresholdText(thresholds.find((threshold) => threshold.name === scorer.name)),
      number(scorer.agreement.pairs),
      kappaText(scorer.agreement),
      scorer.recall ? `${scorer.recall.caught} of ${scorer.recall.of}` : "-",
    ],
    notes: detailed ? scorerNotes(scorer) : [],
  }));
  return [
    [toned("bold", name), toned("dim", `  scores ${action} of ${agent}`)],
    ...table(["SCORER", "LEVEL", "THRESHOLD", "LABELS", "KAPPA", "RECALL"], rows),
    ...fields([
      ["Evidence", evidence.note],
      ["Waiting", awaiting_labels > 0 ? `${count(awaiting_labels, "item")} for \`rungs label\`` : null],
      ["Warning", ...warnings.map((warning) => toned("yellow", warning))],
    ]),
  ];
}

function scorerNotes({ needs, recall, history }: Scorer): Text[] {
  return [
    ...needs.map((need) => `needs: ${need}`),
    ...(recall?.missed.length ? [toned("yellow", `missed: ${recall.missed.join(", ")}`)] : []),
    ...history.map(({ time: at, to, why }): Text => [toned("dim", `${time(at)} `), levelLabel(to), `: ${why}`]),
  ];
}

export function recallView({ agent, action, failures }: CheckRecall): Text[] {
  if (failures.length === 0) return [`${action} of ${agent} has no \`known_failures\` to test its checks on.`];
  const caught = failures.filter(({ caught_by }) => caught_by !== null).length;
  const rows = failures.map(({ name, caught_by }) => ({ cells: [name, caught_by ?? toned("red", "missed")] }));
  const held = caught < failures.length ? " Until they catch all, the action cannot be promoted past assisted." : "";
  return paragraphs(table(["KNOWN FAILURE", "CAUGHT BY"], rows), [
    `The checks caught ${caught} of ${failures.length}.${held}`,
  ]);
}
