export type * from "./api/administration.js";
export type { Basis, Effect, Identity, Json, JsonObject, Mode, Page, PageQuery, Role, Rung } from "./api/common.js";
export type {
  Call,
  CallOptions,
  CheckResult,
  ComparisonInput,
  Decision,
  DecisionEvidence,
  DecisionJudgment,
  DecisionQuery,
  DecisionResult,
  DecisionReview,
  DecisionState,
  OutcomeInput,
  ResultInput,
  ReviewInput,
  Rule,
  SettleInput,
  Verdict,
} from "./api/decisions.js";
export type * from "./api/embedded.js";
export { type Problem, RungsError, type RungsErrorCode } from "./api/errors.js";
export type * from "./api/rungs.js";
export type * from "./api/runs.js";
export type * from "./api/standings.js";
export { open } from "./app/open.js";
