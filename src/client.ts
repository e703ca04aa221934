export type * from "./api/administration.js";
export type * from "./api/audit.js";
export type { BoardFigures, BoardVerdict, Estimate, EvalsBar, HoldCause, TraceFlag } from "./api/board.js";
export type {
  BoardResult,
  BoardResultInput,
  BoardResultQuery,
  Evaluator,
  EvaluatorDigests,
  EvaluatorPart,
  EvaluatorQuery,
  FailureMode,
  FailureModeInput,
  FailureModeQuery,
  FileDigest,
  RecordedAction,
  Trace,
  TraceDetail,
  TraceInput,
  TraceQuery,
  TraceReviewInput,
  TraceStep,
} from "./api/board-records.js";
export type {
  Challenge,
  ChallengeCall,
  ChallengeInput,
  ChallengePair,
  ChallengeQuery,
  ChallengeStatus,
  PairCounts,
  PairInput,
  PairJudgment,
  PairQuery,
  PairScores,
  PairsAdded,
} from "./api/challenges.js";
export { connect } from "./api/client/connect.js";
export type { ConnectOptions } from "./api/client/options.js";
export type {
  Basis,
  Effect,
  Identity,
  Json,
  JsonObject,
  Mode,
  Page,
  PageQuery,
  Quorum,
  Role,
  Rung,
} from "./api/common.js";
export type {
  AnswerInput,
  Call,
  CallOptions,
  CheckResult,
  ComparisonInput,
  Decision,
  DecisionApproval,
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
  ToolDefinitions,
  Verdict,
} from "./api/decisions.js";
export { type Problem, RungsError, type RungsErrorCode } from "./api/errors.js";
export type * from "./api/eval-definitions.js";
export type {
  Agreement,
  CheckRecall,
  CycleScore,
  DegradedJudge,
  Eval,
  EvalCall,
  EvalCycle,
  EvalCycleInput,
  EvalCycleQuery,
  EvalItem,
  EvalItemQuery,
  EvalScoresInput,
  ItemScore,
  JudgeFault,
  LabelInput,
  OpenedCycle,
  Rate,
  ScoredItem,
  Scorer,
  ScorerLevel,
  ScoreTally,
  Threshold,
} from "./api/evals.js";
export type * from "./api/events.js";
export type { Delivery, DeliveryQuery, NotifyEvent } from "./api/notifications.js";
export type * from "./api/oversight.js";
export type {
  ArgumentBound,
  Plan,
  PlanAction,
  PlanInput,
  PlanQuery,
  PlanReviewInput,
  PlanState,
  PlanStep,
  PlanStepInput,
} from "./api/plans.js";
export type * from "./api/reports.js";
export type { Agent, GuardCallOptions, Guarded, GuardOptions, GuardResult, Rungs } from "./api/rungs.js";
export type {
  Handoff,
  HandoffCause,
  Initiator,
  Run,
  RunOutcomeInput,
  RunQuery,
  Touch,
  TouchInput,
  TouchKind,
} from "./api/runs.js";
export type {
  Scorecard,
  ScorecardFigures,
  ScorecardGroup,
  ScorecardGrouping,
  ScorecardQuery,
  ScorecardReach,
  ScorecardWarning,
} from "./api/scorecard.js";
export type {
  AgentVersion,
  Attention,
  Bar,
  BlockerCode,
  ChangeCause,
  DemoteInput,
  DemotionOutlook,
  NextRung,
  PromoteInput,
  Receipt,
  ReceiptEvidence,
  ReceiptQuery,
  Recomputation,
  Signing,
  Standing,
  StandingQuery,
  Tally,
  VersionInput,
} from "./api/standings.js";
export type * from "./api/tokens.js";
