import type { ReviewerFlag } from "../../api/oversight.js";
import type { Reason } from "../../ladder/events.js";
import { eventType } from "../../ledger/events.js";

export interface ReviewerFlagged {
  reviewer: string;
  cause: ReviewerFlag["cause"];
  /** The answer that set it off. */
  agent: string;
  decision: string;
  /** Quick approvals among the latest answers, or canaries passed among those answered. */
  count: number;
  of: number;
}
export const REVIEWER_FLAGGED = eventType<ReviewerFlagged>("reviewer.flagged");

export const REVIEWER_AUDITED = eventType<{ reviewer: string; by: string }, Reason>("reviewer.audited");
