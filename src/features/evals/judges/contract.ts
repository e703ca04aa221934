import type { Json } from "../../../api/common.js";
import type { Dial } from "../../../api/eval-definitions.js";
import type { DegradedJudge, ItemScore } from "../../../api/evals.js";

/** What a judge is shown: nothing that says who wrote it. */
export interface Exhibit {
  text: Json;
  /** By the name of each groundedness dial. A dial without any gets no score. */
  sources: ReadonlyMap<string, Json>;
}

export interface Panel {
  /** One score for each dial. A judge's failure is counted and never thrown; an abort is. `fresh` takes no reply from another cycle. */
  score(exhibit: Exhibit, dials: readonly Dial[], options?: { fresh?: boolean }): Promise<ItemScore[]>;
  /** `cost` is all that this cycle has spent, before any interruption too. */
  report(): { cost: number | null; judges_degraded: DegradedJudge[] };
  /** For people: one line for each of `judges_degraded`, in its order, with what went wrong. */
  problems(): string[];
  /** Keeps what it said in this cycle from being reused in another. */
  disown(): void;
  /** Ends the requests under way. */
  close(): Promise<void>;
}
