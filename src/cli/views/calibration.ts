import type { Calibration } from "../../api/calibration.js";
import type { Agreement, Eval, Rate } from "../../api/evals.js";
import { fields, paragraphs, table } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { count, number } from "../terminal/words.js";

const HEADINGS = ["PAIRS", "KAPPA", "FALSE PASS", "FALSE FAIL"];

export function kappaText({ kappa, interval }: Pick<Agreement, "kappa" | "interval">): string {
  return kappa === null || interval === null
    ? "none"
    : `${kappa.toFixed(3)} (${interval.low.toFixed(3)} to ${interval.high.toFixed(3)})`;
}

function rateText(rate: Rate | null): string | null {
  const share = (value: number): string => `${(value * 100).toFixed(1)}%`;
  return rate && `${rate.count}/${rate.of}, ${share(rate.value)} (${share(rate.low)} to ${share(rate.high)})`;
}

function agreementRow(name: string, agreement: Agreement, notes: (string | null)[] = []) {
  const { pairs, false_pass, false_fail, note } = agreement;
  return {
    cells: [name, number(pairs), kappaText(agreement), rateText(false_pass) ?? "-", rateText(false_fail) ?? "-"],
    notes: [note, ...notes].filter((each) => each !== null).map((each) => toned("dim", each)),
  };
}

function missingText({ human, judge, both }: Calibration["missing"], noun: string): string | null {
  const parts = [
    human > 0 && `${count(human, noun)} without a person's label`,
    judge > 0 && `${count(judge, noun)} without the judge's`,
    both > 0 && `${count(both, noun)} with neither`,
  ];
  return parts.filter(Boolean).join(", ") || null;
}

/** `noun` is what a pair comes from, and `heading` what the groups are. */
export function calibrationView(calibration: Calibration, noun: string, heading: string): Text[] {
  const { pairs, note, quadratic, categories, false_pass, false_fail, missing, groups } = calibration;
  const rows = groups.map((group) =>
    agreementRow(group.group || "(empty)", group, [
      group.quadratic && `quadratic ${kappaText(group.quadratic)}`,
      missingText(group.missing, noun),
    ]),
  );
  return paragraphs(
    fields([
      ["Pairs", number(pairs)],
      ["Kappa", note === null ? kappaText(calibration) : `none: ${note}`],
      ["Quadratic", quadratic && kappaText(quadratic)],
      ["False pass", false_pass && `${rateText(false_pass)} of what people failed`],
      ["False fail", false_fail && `${rateText(false_fail)} of what people passed`],
      ["Labels", categories?.join(", ") ?? null],
      ["Left out", missingText(missing, noun)],
    ]),
    rows.length > 0 ? table([heading.toUpperCase(), ...HEADINGS], rows) : [],
    [
      ...(note === null ? [toned("dim", "Intervals are 95%.")] : []),
      ...(categories
        ? [toned("dim", "False-pass and false-fail rates need pass/fail labels, or scores and --pass.")]
        : []),
    ],
  );
}

export function evalCalibrationView({ scorers, evidence }: Pick<Eval, "scorers" | "evidence">): Text[] {
  const rows = scorers.flatMap(({ name, agreement, judges }) => [
    agreementRow(name, agreement),
    ...judges.map((each) => agreementRow(`  ${each.judge}`, { ...each.agreement, note: null })),
  ]);
  return paragraphs(table(["SCORER", ...HEADINGS], [...rows, agreementRow("(whole item)", evidence.agreement)]), [
    toned("dim", "Intervals are 95%. `rungs label` adds labels."),
  ]);
}
