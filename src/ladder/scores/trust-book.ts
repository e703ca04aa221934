import type { ScorerLevel } from "../../api/evals.js";
import type { Moment } from "../standing.js";
import type { ActionRef, ItemLabelled, LevelChanged, Recall } from "./events.js";

const LABELS_KEPT = 200;
const SCORERS_KEPT = 200;
const HISTORY_KEPT = 10;

export type Label = Pick<ItemLabelled, "cycle" | "good" | "verdicts"> & { seq: number };

export interface ScorerState {
  scorer: string;
  level: ScorerLevel;
  /** Labels up to this event were spent before it lost its level. */
  reset: number;
  /** The newest cycle that had labels at its last change. The next step takes later ones. */
  after_cycle: string;
  recall: Recall | null;
  history: { time: number; to: ScorerLevel; why: string }[];
}

/** All that decides how far the scorers of one action are trusted. */
export interface TrustBook extends ActionRef {
  scorers: ScorerState[];
  labels: Label[];
}

export function emptyTrust({ agent, action }: ActionRef): TrustBook {
  return { agent, action, scorers: [], labels: [] };
}

export function scorerState(book: TrustBook, scorer: string): ScorerState {
  const known = book.scorers.find((each) => each.scorer === scorer);
  return known ?? { scorer, level: "report_only", reset: 0, after_cycle: "", recall: null, history: [] };
}

function withScorer(book: TrustBook, state: ScorerState): TrustBook {
  const others = book.scorers.filter(({ scorer }) => scorer !== state.scorer);
  return { ...book, scorers: [...others, state].slice(-SCORERS_KEPT) };
}

export function withLabel(book: TrustBook, { cycle, good, verdicts }: ItemLabelled, seq: number): TrustBook {
  if (verdicts.length === 0) return book;
  return { ...book, labels: [...book.labels, { seq, cycle, good, verdicts }].slice(-LABELS_KEPT) };
}

export function withRecall(book: TrustBook, { scorer, recall }: { scorer: string; recall: Recall }): TrustBook {
  return withScorer(book, { ...scorerState(book, scorer), recall });
}

export function withLevel(book: TrustBook, { scorer, to, why }: LevelChanged, at: Moment): TrustBook {
  const state = scorerState(book, scorer);
  return withScorer(book, {
    ...state,
    level: to,
    reset: to === "report_only" ? at.seq : state.reset,
    after_cycle: [state.after_cycle, ...book.labels.map(({ cycle }) => cycle)].sort().at(-1) ?? "",
    history: [...state.history, { time: at.time, to, why }].slice(-HISTORY_KEPT),
  });
}
