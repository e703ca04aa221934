import type { Erasure } from "./audit.js";
import type { JsonObject, Page, PageQuery } from "./common.js";
import type { EvalDefinition } from "./eval-definitions.js";

/** One entry of a bar's `scores`. Every limit that is not null must hold. */
export interface Threshold {
  name: string;
  /** The least mean score. */
  mean: number | null;
  /** The least share of items that pass. */
  share: number | null;
  /** The most items that fail. */
  count: number | null;
}

/** A rate with its 95% interval. */
export interface Rate {
  count: number;
  of: number;
  value: number;
  low: number;
  high: number;
}

/** How a judge's verdicts compare with people's labels. */
export interface Agreement {
  pairs: number;
  /** Cohen's kappa. Null, with the cause in `note`, below 20 pairs or where it is undefined. */
  kappa: number | null;
  /** Its 95% interval. */
  interval: { low: number; high: number } | null;
  /** Of the items that people failed, those that the judge passed. Null when there are none to go by. */
  false_pass: Rate | null;
  false_fail: Rate | null;
  note: string | null;
}

export const SCORER_LEVELS = ["report_only", "counting", "blocking"] as const;
export type ScorerLevel = (typeof SCORER_LEVELS)[number];

/** The standing of one check, or of one dial as the panel scores it. */
export interface Scorer {
  name: string;
  kind: "check" | "dial";
  level: ScorerLevel;
  /** Null until its level first changes. */
  since: string | null;
  /** Over its latest 200 labels. */
  agreement: Agreement;
  /** The same for each model of the panel alone. */
  judges: { judge: string; agreement: Agreement }[];
  /** On its known failures, in the latest cycle that measured them. */
  recall: { caught: number; of: number; missed: string[] } | null;
  /** What the next level still takes. Empty at the top. */
  needs: string[];
  /** Its latest changes of level, oldest first. */
  history: { time: string; to: ScorerLevel; why: string }[];
}

export interface Eval {
  name: string;
  agent: string;
  action: string;
  definition: EvalDefinition;
  thresholds: Threshold[];
  /** The latest changes to them, oldest first. */
  moves: {
    time: string;
    by: string;
    policy_version: number;
    name: string;
    from: Threshold | null;
    to: Threshold | null;
  }[];
  scorers: Scorer[];
  /** The verdict of all its counting scorers together, against people's verdict on the whole item. */
  evidence: { counts: boolean; agreement: Agreement; note: string };
  awaiting_labels: number;
  warnings: string[];
}

/** New causes may be added. */
export const JUDGE_FAULTS = [
  "missing_key",
  "unauthorized",
  "rejected",
  "rate_limited",
  "timeout",
  "unavailable",
  "refused",
  "cut_off",
  "malformed",
  "budget",
] as const;
export type JudgeFault = (typeof JUDGE_FAULTS)[number];

export interface DegradedJudge {
  judge: string;
  asked: number;
  failed: number;
  /** The commonest. */
  cause: JudgeFault;
}

/** What one scorer made of one cycle. For a dial, the shares are weighted by the sizes of the strata. */
export interface ScoreTally {
  name: string;
  /** The items put to it, how many got a score, and how many of those failed. */
  of: number;
  scored: number;
  failed: number;
  /** Over the scored items. Null when there are none. */
  mean: number | null;
  share: number | null;
  /** The share that got no score. */
  missing: number;
}

/** It is not the scorer that the cycle began with, or it missed its known failures in this cycle. */
export const SET_ASIDE = ["changed", "known_failures"] as const;

export interface CycleScore extends ScoreTally {
  threshold: Threshold | null;
  /** `unmeasured`: the items that got no score could have decided it, or it was set aside. Null without a threshold. */
  result: "met" | "missed" | "unmeasured" | null;
  /** Why its figures decide nothing. */
  set_aside: (typeof SET_ASIDE)[number] | null;
  /** When the cycle was opened. */
  level: ScorerLevel;
}

export const CYCLE_STATUSES = ["open", "passed", "degraded", "abandoned"] as const;

export interface EvalCycle {
  id: string;
  eval: string;
  agent: string;
  action: string;
  version: string;
  /** A day, a week's Monday, or a label. */
  cycle: string;
  source: "ledger" | "file";
  status: (typeof CYCLE_STATUSES)[number];
  /** A blocking scorer missed its threshold, or went unmeasured: do not publish. */
  blocked: boolean;
  /** Such as "degraded: groundedness". */
  summary: string;
  /** Something went unmeasured, so the same items may be scored again. */
  resumable: boolean;
  opened_at: string;
  scored_at: string | null;
  /** Who gave it up. The ledger's `eval.abandoned` has their reason. */
  abandoned: { by: string; time: string } | null;
  by: string;
  /** Frozen when it was opened, from this version of the policy. */
  thresholds: Threshold[];
  policy_version: number;
  items: number;
  sampled: number;
  disputed: number;
  scores: CycleScore[];
  judges_degraded: DegradedJudge[];
  /** Null where a judge has no `price`. */
  cost: number | null;
  /** How many calls got an outcome from it. */
  outcomes: number;
  /** The demotion that it caused. */
  receipt: string | null;
}

export interface EvalCycleQuery extends PageQuery {
  eval?: string;
  agent?: string;
  status?: EvalCycle["status"];
}

export interface EvalCycleInput {
  eval: string;
  /** Needed for a file. For the ledger, the default is the latest day or week that has ended. */
  cycle?: string;
  /** Default: the version that was used last, a challenger in shadow apart. */
  version?: string;
  source: "ledger" | "file";
  /** Of a file. With it, items that the cycle could not take are refused before they are scored. */
  items_digest?: string;
}

export interface OpenedEvalCycle {
  cycle: EvalCycle;
  definition: EvalDefinition;
  /** A digest of `definition`, to send back with the scores. */
  digest: string;
  /** Draws the sample. */
  seed: string;
  /** The scorers whose verdicts would be recorded as outcomes. Empty when none would. */
  counting: string[];
}

/** One call of a cycle, as an item. */
export interface EvalCall {
  decision: string;
  /** Null once erased, or where the item is an output that was not reported. */
  item: JsonObject | null;
  /** The gate picked it, and nobody has judged it. */
  awaiting: boolean;
  /** What its outcomes reported. */
  scores: Record<string, number>;
}

export interface ItemScore {
  name: string;
  /** Both are null when it got no score. A check scores 1 or 0. */
  value: number | null;
  passed: boolean | null;
  /** Some judges passed it, and some did not. */
  disputed: boolean;
  reason: string | null;
  judges: { judge: string; value: number; reason: string | null }[];
}

export interface ScoredItem {
  /** The item's own id, or its line. For a call, its decision. */
  id: string;
  /** Left out for a call, which the ledger has. */
  item?: JsonObject;
  /** `sample` is the random draw for people, and alone measures agreement. `failed` is an example for the owner. */
  why: "sample" | "disputed" | "failed";
  scores: ItemScore[];
}

export interface EvalScoresInput {
  digest: string;
  /** A digest of all the items. */
  items_digest: string;
  items: number;
  sampled: number;
  disputed: number;
  scores: ScoreTally[];
  judges_degraded: DegradedJudge[];
  cost: number | null;
  /** At most 500. */
  kept: ScoredItem[];
  /** One for each known failure and each scorer that it names. Null when it got no score. */
  known_failures: { name: string; scorer: string; caught: boolean | null }[];
  /** At most 10,000 awaiting calls on which every `counting` scorer gave an undisputed verdict, with those that failed. */
  verdicts: { decision: string; failed: string[] }[];
}

export interface EvalItem {
  id: string;
  eval: string;
  agent: string;
  /** The cycle's id. */
  eval_cycle: string;
  time: string;
  /** The item's own id, or its line. */
  name: string;
  decision: string | null;
  /** Null once erased. */
  item: JsonObject | null;
  awaiting: boolean;
  /** What a label may name under `failed`, each with what it asks. */
  questions: { name: string; asks: string }[];
  /** Both are null while it awaits a label, so that the person is not led. */
  why: ScoredItem["why"] | null;
  scores: ItemScore[] | null;
  label: { good: boolean; failed: string[]; by: string; time: string; reason: string | null } | null;
}

export interface EvalItemQuery extends PageQuery {
  eval?: string;
  agent?: string;
  /** A cycle's id. */
  eval_cycle?: string;
  awaiting?: "label";
}

export interface LabelInput {
  /** The verdict on the whole item. It can be bad for a reason that no scorer covers. */
  good: boolean;
  /** The scorers that should fail it. It passes the others. */
  failed?: string[];
  reason?: string;
}

/** Which of an action's known failures its `checks` catch. */
export interface CheckRecall {
  agent: string;
  action: string;
  failures: { name: string; caught_by: string | null }[];
}

export interface EvalOperations {
  listEvals(query?: { agent?: string }): Promise<Page<Eval>>;
  /** The three steps of `runEval`. Opening freezes the thresholds and the scorers. Opened again, it is the same cycle. */
  openEvalCycle(input: EvalCycleInput): Promise<OpenedEvalCycle>;
  listEvalCalls(id: string, query?: PageQuery): Promise<Page<EvalCall>>;
  /** The verdict is worked out from the figures. One that is not `resumable` stands. Throws `conflict` for other items. */
  recordEvalScores(id: string, scores: EvalScoresInput): Promise<EvalCycle>;
  /** Gives up a cycle that is open or unmeasured. It never passes, and its items may be scored as another cycle. */
  abandonEvalCycle(id: string, input: { reason: string }): Promise<EvalCycle>;
  getEvalCycle(id: string): Promise<EvalCycle>;
  /** Newest first. */
  listEvalCycles(query?: EvalCycleQuery): Promise<Page<EvalCycle>>;
  /** Oldest first. */
  listEvalItems(query?: EvalItemQuery): Promise<Page<EvalItem>>;
  /** Throws `conflict` unless it awaits a label. On a call, the label is also a person's outcome. */
  labelEvalItem(id: string, label: LabelInput): Promise<EvalItem>;
  /** Erases the items and reasons that a cycle kept. Scores and labels keep their effect. */
  eraseEvalItems(id: string): Promise<Erasure>;
  /** Puts the action's known failures to its checks, asking any URL, and records what was caught. */
  testChecks(action: { agent: string; action: string }): Promise<CheckRecall>;
}
