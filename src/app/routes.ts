import { ACCESS_ROUTES } from "../core/access/routes.js";
import { DECISION_ROUTES } from "../core/decisions/routes.js";
import { EVENT_ROUTES } from "../core/events/routes.js";
import { INTEGRITY_ROUTES } from "../core/integrity/routes.js";
import { PLAN_ROUTES } from "../core/plans/routes.js";
import { POLICY_ROUTES } from "../core/policies/routes.js";
import { REVIEWER_ROUTES } from "../core/reviewers/routes.js";
import type { Callback, Chore, Route } from "../core/route.js";
import { RUN_ROUTES } from "../core/runs/routes.js";
import { STANDING_ROUTES } from "../core/standings/routes.js";
import { STOP_ROUTES } from "../core/stops/routes.js";
import { retentionChore } from "../features/audit/retention.js";
import { AUDIT_ROUTES } from "../features/audit/routes.js";
import { signingChore } from "../features/audit/sign.js";
import { BOARD_ROUTES } from "../features/board/ledger/routes.js";
import { CHECKPOINT_ROUTES } from "../features/checkpoints/routes.js";
import { CHALLENGE_ROUTES } from "../features/evals/challenges/routes.js";
import { EVAL_ROUTES } from "../features/evals/ledger/routes.js";
import { evalSchedule } from "../features/evals/run/schedule.js";
import { courier } from "../features/notify/courier.js";
import { NOTIFY_ROUTES } from "../features/notify/routes.js";
import { slackCallback } from "../features/notify/slack/callback.js";
import { REPORT_ROUTES } from "../features/reports/routes.js";
import { SCORECARD_ROUTES } from "../features/scorecard/routes.js";

/** What a server offers and does, by the heading that it has in the OpenAPI document. */
export const ROUTES: Record<string, Route[]> = {
  Decisions: DECISION_ROUTES,
  "Flight plans": PLAN_ROUTES,
  Reviewers: REVIEWER_ROUTES,
  Runs: RUN_ROUTES,
  Standings: STANDING_ROUTES,
  "Checkpointed runs": CHECKPOINT_ROUTES,
  Reports: REPORT_ROUTES,
  Scorecard: SCORECARD_ROUTES,
  Board: BOARD_ROUTES,
  Evals: EVAL_ROUTES,
  Challenges: CHALLENGE_ROUTES,
  Stops: STOP_ROUTES,
  Policy: POLICY_ROUTES,
  Access: ACCESS_ROUTES,
  Notifications: NOTIFY_ROUTES,
  Events: EVENT_ROUTES,
  Ledger: INTEGRITY_ROUTES,
  Audit: AUDIT_ROUTES,
};

export const CALLBACKS: Callback[] = [slackCallback];

/** Deadlines are met whenever the ledger is touched. Touching it often makes them known on time. */
const sweep: Chore = { name: "sweep", every_ms: 1000, run: ({ store }) => store.read(async () => undefined) };

export const CHORES: Chore[] = [sweep, courier, signingChore, retentionChore, evalSchedule];
