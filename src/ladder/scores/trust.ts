import type { EvalDefinition } from "../../api/eval-definitions.js";
import { type Agreement, SCORER_LEVELS, type ScorerLevel } from "../../api/evals.js";
import { type ScorerDefinition, scorersOf } from "../../policy/evals.js";
import { counted, percent } from "../wording.js";
import { agreementOf, countVerdicts, MIN_LABELS } from "./agreement.js";
import { knownFailuresOf, scorerDigest } from "./digests.js";
import type { ItemLabelled } from "./events.js";
import { type ScorerState, scorerState, type TrustBook } from "./trust-book.js";

/** A long good record must not hide a recent decline, so the latest labels are read apart. */
const RECENT_LABELS = 40;
/** Where nearly every item is good, one slip would take kappa to zero. */
const DISAGREEMENTS_TO_LOSE = 3;
const LABELS_FOR_A_CYCLE = 5;

type Pair = ItemLabelled["verdicts"][number] & { cycle: string };

export interface Trust {
  state: ScorerState;
  /** Its labels since it last lost a level, oldest first. */
  pairs: Pair[];
  agreement: Agreement;
  /** What the next level still takes. */
  needs: string[];
  /** The change that the rules call for now. */
  due: { to: ScorerLevel; why: string } | null;
}

export function trustIn(book: TrustBook, definition: EvalDefinition, scorer: ScorerDefinition): Trust {
  const stored = scorerState(book, scorerDigest(definition, scorer));
  // Recall on another list of known failures speaks neither for it nor against it.
  const current = stored.recall?.list === knownFailuresOf(definition, scorer.name).list;
  const state = current ? stored : { ...stored, recall: null };
  const pairs = book.labels
    .filter(({ seq }) => seq > state.reset)
    .flatMap(({ cycle, verdicts }) =>
      verdicts.filter((each) => each.scorer === state.scorer).map((each) => ({ ...each, cycle })),
    );
  const agreement = agreementOf(countVerdicts(pairs));
  const next = SCORER_LEVELS[SCORER_LEVELS.indexOf(state.level) + 1];
  const measured = { state, pairs, agreement };
  const needs = next ? [...labelNeeds(measured, definition), ...recallNeeds(state, definition, scorer.name, next)] : [];
  const loss = state.level === "report_only" ? null : (recallFault(state, definition) ?? decline(pairs, definition));
  if (loss) return { ...measured, needs, due: { to: "report_only", why: loss } };
  const why = `${describeKappa(agreement)} over ${counted(pairs.length, "label")}`;
  return { ...measured, needs, due: next && needs.length === 0 ? { to: next, why } : null };
}

function describeKappa({ kappa, interval }: Agreement): string {
  return `kappa ${kappa?.toFixed(2)} (${interval?.low.toFixed(2)} to ${interval?.high.toFixed(2)})`;
}

function labelNeeds(
  { state, pairs, agreement }: Omit<Trust, "needs" | "due">,
  { trust, label }: EvalDefinition,
): string[] {
  if (label === 0) return ["labels, and its eval asks people for none"];
  const fresh = pairs.filter(({ cycle }) => cycle > state.after_cycle);
  const cycles = [...new Set(fresh.map(({ cycle }) => cycle))].filter(
    (id) => fresh.filter(({ cycle }) => cycle === id).length >= Math.min(label, LABELS_FOR_A_CYCLE),
  );
  const unsure = agreement.pairs >= MIN_LABELS && (agreement.interval?.low ?? -1) < trust.kappa;
  const now = agreement.note ?? `it has ${describeKappa(agreement)}`;
  return [
    fresh.length < MIN_LABELS && `${counted(MIN_LABELS - fresh.length, "more label")} from new cycles`,
    cycles.length < trust.cycles && `labels in ${counted(trust.cycles - cycles.length, "more cycle")}`,
    unsure && `a kappa that is surely ${trust.kappa} or more: ${now}`,
  ].filter((need) => need !== false);
}

function recallNeeds(state: ScorerState, definition: EvalDefinition, name: string, next: ScorerLevel): string[] {
  const { names } = knownFailuresOf(definition, name);
  if (names.length === 0) return next === "blocking" ? ["a known failure that names it, to measure its recall"] : [];
  if (state.recall === null) return ["a cycle that measures its recall on the known failures"];
  const fault = recallFault(state, definition);
  return fault ? [`a recall of ${percent(definition.trust.recall)}: ${fault}`] : [];
}

function recallFault({ recall }: ScorerState, { trust }: EvalDefinition): string | null {
  if (!recall || (recall.of - recall.missed.length) / recall.of >= trust.recall) return null;
  return `it missed ${recall.missed.length} of ${counted(recall.of, "known failure")}`;
}

function decline(pairs: readonly Pair[], { trust }: EvalDefinition): string | null {
  const readings = [
    { read: pairs, figure: ({ kappa }: Agreement) => kappa },
    { read: pairs.slice(-RECENT_LABELS), figure: ({ interval }: Agreement) => interval?.high },
  ];
  for (const { read, figure } of readings) {
    const agreement = agreementOf(countVerdicts(read));
    const disagreements = read.filter(({ person, judge }) => person !== judge).length;
    if (disagreements >= DISAGREEMENTS_TO_LOSE && (figure(agreement) ?? 1) < trust.kappa)
      return `agreement fell to ${describeKappa(agreement)} over its latest ${read.length} labels`;
  }
  return null;
}

export interface Vouching {
  /** The names of the scorers that count. */
  scorers: string[];
  agreement: Agreement;
  /** The upper end of the interval of their false-pass rate. Null unless their verdicts may be outcomes. */
  false_pass: number | null;
  note: string;
}

/**
 * An outcome speaks for the whole call, so the counting scorers are measured together against people's verdict on the
 * whole item. A flawless check of structure then cannot vouch for an agent that invents facts.
 */
export function vouching(book: TrustBook, definition: EvalDefinition): Vouching {
  const counting = scorersOf(definition)
    .map((scorer) => ({ name: scorer.name, ...scorerState(book, scorerDigest(definition, scorer)) }))
    .filter(({ level }) => level !== "report_only");
  const pairs = book.labels.flatMap(({ good, verdicts }) => {
    const given = verdicts.filter(({ scorer }) => counting.some((each) => each.scorer === scorer));
    const complete = given.length > 0 && given.length === counting.length;
    return complete ? [{ person: good, judge: given.every(({ judge }) => judge) }] : [];
  });
  const agreement = agreementOf(countVerdicts(pairs));
  const measured = { scorers: counting.map(({ name }) => name), agreement };
  const [rate, limit] = [agreement.false_pass, definition.trust.false_pass];
  if (counting.length === 0) return { ...measured, false_pass: null, note: "No check or dial counts yet." };
  if (!rate) return { ...measured, false_pass: null, note: "Too few labels of bad items to tell how many would pass." };
  const seen = `Together they passed ${rate.count} of ${counted(rate.of, "bad item")}, so up to ${percent(rate.high)} may pass`;
  return rate.high <= limit
    ? {
        ...measured,
        false_pass: rate.high,
        note: `${seen}. Their verdicts count, against a bar raised to allow for that.`,
      }
    : { ...measured, false_pass: null, note: `${seen}. Their verdicts count once that is at most ${percent(limit)}.` };
}
