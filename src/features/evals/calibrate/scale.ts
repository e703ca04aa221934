import { fault, refusal } from "../../../formats/faults.js";
import { quoted } from "../../../policy/wording.js";
import { isVerdict, type Label, labelText } from "./labels.js";

const MAX_CATEGORIES = 101;
const SIDES = ["human", "judge"] as const;
export type Side = (typeof SIDES)[number];

export type Scale =
  | { kind: "verdicts"; passes(side: Side, label: Label): boolean }
  | { kind: "scores"; categories: number[] }
  | { kind: "categories"; categories: Label[] };

/** Learns from all of a table's labels what kind they are. */
export class ScaleReader {
  /** The line on which each label first stands. */
  private readonly seen = { human: new Map<Label, number>(), judge: new Map<Label, number>() };

  constructor(private readonly pass: number | undefined) {}

  /** Gives the label to count. With `pass` it matters only on which side a score lies, so there may be any number. */
  note(side: Side, label: Label | null, line: number): Label | null {
    if (label === null) return null;
    const { pass } = this;
    if (pass !== undefined && typeof label === "string")
      throw fault(`${quoted(label)} is neither a score nor a verdict`, "Write a number, pass or fail, or nothing.");
    const counted = pass === undefined || isVerdict(label) ? label : Number(label) >= pass ? Infinity : -Infinity;
    const seen = this.seen[side];
    if (seen.has(counted)) return counted;
    if (seen.size === MAX_CATEGORIES) {
      const fix = "Kappa needs a few categories. For scores, give the least that passes with --pass.";
      throw fault(`The column ${side} has more than ${MAX_CATEGORIES} different values`, fix);
    }
    seen.set(counted, line);
    return counted;
  }

  /** Throws where the labels cannot be compared. */
  scale(file: string | undefined): Scale {
    const { pass, seen } = this;
    const [human, judge] = [[...seen.human.keys()], [...seen.judge.keys()]];
    const verdicts = { human: human.every(isVerdict), judge: judge.every(isVerdict) };
    if (pass !== undefined || (verdicts.human && verdicts.judge)) {
      const passes = (side: Side, label: Label): boolean =>
        verdicts[side] || typeof label === "boolean" ? Boolean(label) : Number(label) >= (pass ?? 1);
      return { kind: "verdicts", passes };
    }
    const all = [...new Set([...human, ...judge])];
    if (all.every((label) => typeof label === "number"))
      return { kind: "scores", categories: all.sort((a, b) => a - b) };
    for (const side of SIDES) this.refuseMixture(side, file);
    if (human.length > 0 && judge.length > 0 && !human.some((label) => seen.judge.has(label))) {
      const [theirs, its] = [human, judge].map((labels) => labels.slice(0, 5).map(labelText).map(quoted).join(", "));
      const fix =
        "Use the same labels in both. To compare scores with verdicts, give the least that passes with --pass.";
      throw refusal([{ file, message: `The columns share no label: human has ${theirs}, and judge has ${its}`, fix }]);
    }
    return { kind: "categories", categories: all };
  }

  /** A word among scores is a slip, and would turn all the scores into categories. */
  private refuseMixture(side: Side, file: string | undefined): void {
    const labels = [...this.seen[side]];
    const numbers = labels.filter(([label]) => typeof label === "number");
    const words = labels.filter(([label]) => typeof label !== "number");
    const [odd] = numbers.length < words.length ? numbers : words;
    if (odd === undefined) return;
    const message = `The column ${side} has both numbers and words, such as ${quoted(labelText(odd[0]))}`;
    throw refusal([
      { file, line: odd[1], message, fix: "Use one kind, and leave a cell empty where there is no label." },
    ]);
  }
}
