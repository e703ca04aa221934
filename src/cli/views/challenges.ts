import type { Challenge, ChallengePair, ChallengeStatus, PairJudgment, PairsAdded } from "../../api/challenges.js";
import type { Json, Page } from "../../api/common.js";
import { fields, paragraphs, table } from "../terminal/layout.js";
import { jsonLines, type Text, type Tone, toned } from "../terminal/text.js";
import { count, number, percent, time } from "../terminal/words.js";
import { indent, wrap } from "../terminal/wrap.js";
import { judgmentLabel } from "./labels.js";

const TONES: Record<ChallengeStatus, Tone> = {
  open: "cyan",
  ready: "yellow",
  won: "green",
  withdrawn: "dim",
  void: "red",
};

export function challengesView({ items, next }: Page<Challenge>): Text[] {
  if (items.length === 0) return ["No challenges. `rungs challenge open AGENT ACTION VERSION` opens one."];
  const rows = items.map(({ id, agent, action, challenger, incumbent, rung, status, pairs }) => ({
    cells: [id, agent, action, challenger, incumbent, rung, toned(TONES[status], status), number(pairs.total)],
  }));
  return paragraphs(
    table(["ID", "AGENT", "ACTION", "CHALLENGER", "INCUMBENT", "FOR", "STATUS", "PAIRS"], rows),
    next === null ? [] : ["There are older ones. Raise --limit to see them."],
  );
}

export function challengeView(challenge: Challenge): Text[] {
  const { id, agent, action, challenger, incumbent, rung, status, margin, confidence, attempt, pairs } = challenge;
  const { scorers, signed_by, summary } = challenge;
  const heading = `${agent} ${action}: version ${challenger} against ${incumbent}, for ${rung}`;
  const tally =
    `${number(pairs.total)}: ${number(pairs.wins)} won, ${number(pairs.losses)} lost, ` +
    `${number(pairs.both_good)} both good, ${number(pairs.both_bad)} both bad, ${number(pairs.unjudged)} unjudged`;
  return paragraphs(
    [[toned("bold", heading), "  ", toned(TONES[status], status)], ...wrap(summary, 0)],
    fields([
      ["ID", id],
      ["Opened", `${time(challenge.time)} by ${challenge.by}`],
      ["Terms", `margin ${percent(margin)}, confidence ${percent(confidence)}, attempt ${attempt}`],
      ["Pairs", tally, pairs.by_scorers > 0 ? `${number(pairs.by_scorers)} judged by scorers` : null],
      ["Scorers", scorers.join(", ") || null],
      ["Signed by", signed_by.join(", ") || null],
      ["Next", nextStep(challenge)],
    ]),
  );
}

function nextStep({ id, status, receipt, pairs, pairs_needed, blockers }: Challenge): string | null {
  if (receipt !== null) return `rungs receipt ${receipt}`;
  if (status === "ready") return `rungs challenge sign ${id}`;
  if (blockers.some(({ code }) => code === "scorers")) return `rungs challenge judge ${id} --scored`;
  if (pairs_needed === 0) return null;
  return pairs.unjudged > 0 ? `rungs challenge judge ${id}` : `rungs challenge add ${id} FILE, or --shadow`;
}

export function addedView({ added, repeated, challenge }: PairsAdded): Text[] {
  const left =
    repeated > 0 ? ` Left out ${number(repeated)} whose input it has had, or the challenger has already won with.` : "";
  return paragraphs([`Added ${count(added, "pair")}.${left}`], challengeView(challenge));
}

export function scoredView({ scored, challenge }: { scored: number; challenge: Challenge }): Text[] {
  return paragraphs([`The scorers judged ${count(scored, "pair")}.`], challengeView(challenge));
}

export function pairView({ id, input, a, b }: ChallengePair): Text[] {
  const part = (label: string, value: Json): Text[] => {
    const lines = typeof value === "string" ? value.split(/\r?\n/) : jsonLines(value);
    return [
      toned("cyan", label),
      ...(value === null ? [toned("dim", "nothing")] : lines).flatMap((line) => indent(line)),
    ];
  };
  return [toned("bold", id), ...part("Input", input), ...part("A", a), ...part("B", b)];
}

export function waitingView({ items, next }: Page<ChallengePair>): Text[] {
  if (items.length === 0) return ["No pairs are waiting to be judged."];
  const which = next === null ? `${count(items.length, "pair")} to judge` : `These are the oldest ${items.length}`;
  return paragraphs(...items.map(pairView), [
    `${which}. \`rungs challenge judge PAIR --good a|b|both|neither\` judges one.`,
  ]);
}

export function judgedView(id: string, { a, b }: PairJudgment): Text[] {
  return [[`Judged ${id}: A is `, judgmentLabel(a), ", B is ", judgmentLabel(b), "."]];
}
