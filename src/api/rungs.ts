import type {
  AppliedPolicy,
  PolicyInput,
  PolicyVersion,
  ProgressOptions,
  RecordedPolicy,
  Stop,
  StopInput,
  Verification,
} from "./administration.js";
import type { Erasure, ErasureInput, ExportPage, ExportQuery, SignedCheckpoint, VerifyOptions } from "./audit.js";
import type {
  BoardResult,
  BoardResultInput,
  BoardResultQuery,
  Evaluator,
  EvaluatorQuery,
  FailureMode,
  FailureModeInput,
  FailureModeQuery,
  Trace,
  TraceDetail,
  TraceQuery,
  TraceReviewInput,
} from "./board-records.js";
import type { ChallengeOperations } from "./challenges.js";
import type { CheckpointedJob, CheckpointedRun, CheckpointedRunOperations } from "./checkpoints.js";
import type { Identity, Page, PageQuery } from "./common.js";
import type {
  AnswerInput,
  Call,
  CallOptions,
  ComparisonInput,
  Decision,
  DecisionQuery,
  OutcomeInput,
  ResultInput,
  ReviewInput,
  SettleInput,
  ToolDefinitions,
} from "./decisions.js";
import type { RungsError } from "./errors.js";
import type { EvalOperations } from "./evals.js";
import type { EventQuery, RungsEvent, WatchOptions } from "./events.js";
import type { Delivery, DeliveryQuery } from "./notifications.js";
import type { Reviewer, ReviewerAuditInput, ReviewerQuery } from "./oversight.js";
import type { Plan, PlanInput, PlanQuery, PlanReviewInput } from "./plans.js";
import type { ActionRef, ActionReport, Overview, QueueSizes } from "./reports.js";
import type { Run, RunOutcomeInput, RunQuery, Touch, TouchInput } from "./runs.js";
import type { Scorecard, ScorecardQuery } from "./scorecard.js";
import type {
  AgentVersion,
  DemoteInput,
  PromoteInput,
  Receipt,
  ReceiptQuery,
  Recomputation,
  Signing,
  Standing,
  StandingQuery,
  VersionInput,
} from "./standings.js";
import type { NewToken, Token, TokenInput } from "./tokens.js";

/** `message` tells the model plainly what happened, an edit by a reviewer included. */
export type GuardResult<Value> =
  | {
      status: "executed";
      value: Value;
      decision: Decision;
      message: string;
      /** Set when the tool ran but its result could not be stored. The decision will turn `unknown`. */
      unrecorded?: RungsError;
    }
  | { status: "shadowed" | "held" | "denied"; value?: undefined; decision: Decision; message: string };

export interface GuardCallOptions extends CallOptions {
  /** Ends a `wait` early. Once it is aborted, the tool is not started. */
  signal?: AbortSignal;
}

export type Guarded<Args, Value> = (args: Args, options?: GuardCallOptions) => Promise<GuardResult<Value>>;

export interface GuardOptions<Input, Args> {
  /** The tool's own coercion and defaults. It runs before the gate, so the reviewer sees what will run. */
  parse: (input: Input) => Args;
}

/** All that an agent may do. It cannot review, label, promote, or see evidence. */
export interface Agent {
  /** Wraps a tool so that it runs only with the gate's leave, once, on exactly the arguments released. */
  guard<Args extends object, Value>(tool: string, run: (args: Args) => Value): Guarded<Args, Awaited<Value>>;
  guard<Input, Args extends object, Value>(
    tool: string,
    run: (args: Args) => Value,
    options: GuardOptions<Input, Args>,
  ): Guarded<Input, Awaited<Value>>;
  /** Asks the gate. On `execute`, run the tool with the reply's `args`, then call `reportResult`. */
  decide(call: Call, options?: { signal?: AbortSignal }): Promise<Decision>;
  reportResult(id: string, result: ResultInput): Promise<Decision>;
  /** For a hold that the agent put to its user itself. An approval records that the tool ran, and gives no leave. */
  reportAnswer(id: string, answer: AnswerInput): Promise<Decision>;
  /** Returns the tools whose definitions have changed. Their actions have started a new attempt. */
  describeTools(definitions: ToolDefinitions): Promise<{ changed: string[] }>;
  getDecision(id: string): Promise<Decision>;
  endRun(run: string, options?: { cost?: number }): Promise<Run>;
  /** Asks a person to approve a run's steps at once. `wait` is how many seconds to wait for the answer, at most 300. */
  proposePlan(plan: PlanInput, options?: { wait?: number; signal?: AbortSignal }): Promise<Plan>;
  getPlan(id: string): Promise<Plan>;
  /** Starts a long run or resumes it, and takes it as far as it can go now. Check the `status` that it returns. */
  runCheckpointed<State>(job: CheckpointedJob<State>): Promise<CheckpointedRun<State>>;
}

/** What `open` and `connect` both give. */
export interface Rungs extends Operations {
  /** `version` names the model, prompt and tools. Default: `default`. */
  agent(name: string, options?: { version?: string }): Agent;
  /** Ends waits and streams, lets the work under way finish, and then lets go of the store. */
  close(): Promise<void>;
}

export interface Operations extends EvalOperations, ChallengeOperations, CheckpointedRunOperations {
  getDecision(id: string): Promise<Decision>;
  listDecisions(query?: DecisionQuery): Promise<Page<Decision>>;
  /** Answers a hold. Throws `conflict` if it was answered already. */
  review(id: string, review: ReviewInput): Promise<Decision>;
  recordOutcome(id: string, outcome: OutcomeInput): Promise<Decision>;
  /** Records up to 10,000 outcomes as one: all or none, with the ladder read once at the end. */
  recordOutcomes(outcomes: (OutcomeInput & { id: string })[]): Promise<{ recorded: number }>;
  /** Judges a call by whether it equals what the person really did. */
  compare(id: string, comparison: ComparisonInput): Promise<Decision>;
  /** Says what became of a call whose outcome is unknown. */
  settle(id: string, settlement: SettleInput): Promise<Decision>;

  getPlan(id: string): Promise<Plan>;
  listPlans(query?: PlanQuery): Promise<Page<Plan>>;
  /** Throws `conflict` if it was answered already. */
  reviewPlan(id: string, review: PlanReviewInput): Promise<Plan>;
  /** The rest of its run's writes then go to a person. */
  revokePlan(id: string, input?: { reason?: string }): Promise<Plan>;
  /** Admins and auditors see everyone, and a reviewer only themselves. */
  listReviewers(query?: ReviewerQuery): Promise<Page<Reviewer>>;
  /** Clears someone else's flag. The approvals that did not count stay unjudged. */
  auditReviewer(name: string, input: ReviewerAuditInput): Promise<Reviewer>;

  getRun(agent: string, run: string): Promise<Run>;
  listRuns(query?: RunQuery): Promise<Page<Run>>;
  recordRunOutcome(run: string, outcome: RunOutcomeInput): Promise<Run>;
  /** Records a person's work on a run that the gate cannot see. An agent's own token may call it too. */
  recordTouch(run: string, touch: TouchInput): Promise<Touch>;
  /** Ends a round of the job, for bars with `cycle: labelled`. */
  closeCycle(agent: string, cycle: string): Promise<void>;

  listStandings(query?: StandingQuery): Promise<Page<Standing>>;
  /** Signs a promotion that is earned, or grants one. Throws `not_earned`, with what is missing. */
  promote(input: PromoteInput): Promise<Receipt>;
  /** As `promote`, but where the policy asks for several signers it records this one and waits for the rest. */
  signPromotion(input: PromoteInput): Promise<Signing>;
  demote(input: DemoteInput): Promise<Receipt[]>;
  getReceipt(id: string): Promise<Receipt>;
  listReceipts(query?: ReceiptQuery): Promise<Page<Receipt>>;
  recomputeReceipt(id: string): Promise<Recomputation>;

  getOverview(query?: { agent?: string }): Promise<Overview>;
  getQueueSizes(): Promise<QueueSizes>;
  getActionReport(action: ActionRef): Promise<ActionReport>;
  /** What agents complete, and the human work, risk and cost behind it. It reads every run of the period. */
  getScorecard(query?: ScorecardQuery, options?: ProgressOptions): Promise<Scorecard>;

  addVersion(input: VersionInput): Promise<AgentVersion>;
  retireVersion(input: VersionInput): Promise<AgentVersion>;
  listVersions(query?: { agent?: string }): Promise<Page<AgentVersion>>;

  /** What `rungs board --record` calls. The verdicts are worked out from the figures. */
  recordBoardResult(input: BoardResultInput): Promise<BoardResult>;
  getBoardResult(id: string): Promise<BoardResult>;
  /** Newest first. */
  listBoardResults(query?: BoardResultQuery): Promise<Page<BoardResult>>;
  listEvaluators(query?: EvaluatorQuery): Promise<Page<Evaluator>>;
  /** Whoever signs it may not sign a promotion that rests on it. */
  signEvaluator(id: string, input?: { reason?: string }): Promise<Evaluator>;
  /** Its results count for nothing until someone signs it again. */
  revokeEvaluator(id: string, input?: { reason?: string }): Promise<Evaluator>;
  listTraces(query?: TraceQuery): Promise<Page<Trace>>;
  getTrace(id: string): Promise<TraceDetail>;
  /** Throws `forbidden` for whoever recorded it or has signed the promotion. Overturning a pass holds the result. */
  reviewTrace(id: string, review: TraceReviewInput): Promise<Trace>;
  /** Erases transcripts and reasons. Judgments keep their effect. */
  eraseTraces(input: { trace: string } | { result: string }): Promise<Erasure>;
  listFailureModes(query?: FailureModeQuery): Promise<Page<FailureMode>>;
  setFailureMode(input: FailureModeInput): Promise<FailureMode>;

  /** Each returns the stops then in force. `resume` lifts the stop that names exactly the same things. */
  stop(input?: StopInput): Promise<Stop[]>;
  resume(input?: StopInput): Promise<Stop[]>;
  listStops(): Promise<Page<Stop>>;

  applyPolicy(policy: PolicyInput): Promise<AppliedPolicy>;
  /** Default: the one in force. */
  getPolicy(query?: { policy_version?: number }): Promise<RecordedPolicy>;
  /** Newest first, at most 20 a page. */
  listPolicyVersions(query?: PageQuery): Promise<Page<PolicyVersion>>;

  getIdentity(): Promise<Identity>;
  createToken(input: TokenInput): Promise<NewToken>;
  listTokens(query?: PageQuery): Promise<Page<Token>>;
  revokeToken(id: string, input?: { reason?: string }): Promise<Token>;

  /** The notifications that have yet to arrive or have failed, oldest first. */
  listDeliveries(query?: DeliveryQuery): Promise<Page<Delivery>>;
  /** Queues a test message for a target of the policy's `notify`. A server sends it. */
  testDelivery(input: { target: string }): Promise<Delivery>;

  listEvents(query?: EventQuery): Promise<Page<RungsEvent>>;
  /** Resolves once it is listening. The events then come in order, each once, until `signal` or `close`. */
  watchEvents(options?: WatchOptions): Promise<AsyncIterable<RungsEvent>>;

  /** Checks the hash chain and every content digest, and recomputes every receipt. */
  verify(options?: VerifyOptions): Promise<Verification>;
  /** Drops every projection and folds the ledger again, in one transaction. */
  rebuild(options?: ProgressOptions): Promise<{ events: number }>;
  /** Erases the arguments, context, outputs and reasons of finished calls, and names the open ones. Standings and limits keep. */
  erase(input: ErasureInput, options?: ProgressOptions): Promise<Erasure>;
  /** Erases what is older than the policy's `retention`. A server does this by itself. */
  eraseExpired(options?: ProgressOptions): Promise<Erasure>;
  /** Signs the ledger's head with the key that `RUNGS_SIGNING_KEY` names where the ledger is open. */
  signCheckpoint(): Promise<SignedCheckpoint>;
  /** Up to 1,000 events, exactly as they are hashed. */
  exportEvents(query?: ExportQuery): Promise<ExportPage>;
}
