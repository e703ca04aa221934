import type { Effect, Json, JsonObject, Page, PageQuery } from "./common.js";
import type { DecisionState } from "./decisions.js";

export interface ToolCall {
  tool: string;
  args: object;
  /** What the calling code knows and the arguments do not show. */
  context?: object;
}

export interface CheckpointedTool {
  run(args: never): unknown;
  /** The call that reverses one of this tool's. It goes through the gate too. Both values are as the ledger has them. */
  undo?(args: never, output: never): ToolCall;
}

/** All that one attempt at a segment is given. Nothing else of a failed attempt reaches the next. */
export interface SegmentAttempt<State> {
  /** A copy of the last state that passed its checks. */
  state: State;
  /** Counted from 1 in each segment. */
  attempt: number;
  last_failure: string | null;
  /** What `reground` returned, in the attempt that follows a repeated failure. */
  grounding: unknown;
  /** Aborted when the attempt is over, whatever its work is doing. */
  signal: AbortSignal;
  /** Runs a tool through the gate, and throws if it did not run. A write that has been done gives its recorded output. */
  call<Value = Json>(tool: string, args: object, options?: { context?: object }): Promise<Value>;
  /** Queues a call, which is saved with the state and made once the checks have passed. Irreversible calls go here. */
  defer(tool: string, args: object, options?: { context?: object }): void;
  /** Charges the budget for work that is no call, such as a model's turn. Throws once it is exceeded. */
  spend(amounts: { steps?: number; cost?: number }): Promise<void>;
}

/** Only `true` passes. A string says what is wrong, which is how the same failure is known again. */
export type StateCheck<State> = (
  state: State,
  given: { before: State; deferred: ToolCall[]; signal: AbortSignal },
) => boolean | string | Promise<boolean | string>;

export interface Segment<State> {
  name: string;
  /** What must be true when it is done, in words. */
  done: string;
  work(attempt: SegmentAttempt<State>): State | Promise<State>;
  /** Your own code, a test suite or another model: never the agent that did the work. */
  check: StateCheck<State>;
}

export interface RunBudget {
  /** Calls, and what `spend` adds. Default 10,000, at most 100,000. */
  steps?: number;
  /** Time in a worker's hands. A run that is left to wait spends none. */
  seconds?: number;
  cost?: number;
}

/** `done`, the segments' names and `done`, `tries` and `budget` are frozen by the first call. */
export interface CheckpointedJob<State> {
  run: string;
  /** What must be true of the whole run. */
  done: string;
  /** The first state, as plain JSON. A run that resumes has its own. */
  state: State;
  segments: Segment<State>[];
  tools?: Record<string, CheckpointedTool>;
  /** Must hold after every segment. */
  invariant?: StateCheck<State>;
  /** Must hold after the last. */
  accept?: StateCheck<State>;
  /** Reads the facts afresh after the same failure twice. Without it, that goes to a person. */
  reground?(attempt: SegmentAttempt<State>): unknown;
  /** Attempts at each segment. Default 3, at most 10. */
  tries?: number;
  budget?: RunBudget;
  subject?: string;
  cycle?: string;
  /** Seconds to wait for the answer to a hold before returning, at most 300. Default 0. */
  wait?: number;
  /** How long after a worker's last sign of life another may take over. Default 30, from 1 to 3,600. */
  lease_seconds?: number;
  /** Puts the run down, so that a later call resumes it. */
  signal?: AbortSignal;
}

/** `waiting`: on a hold or a stop. `unknown`: on someone to settle a call. `interrupted`: on nothing but a worker. */
export const CHECKPOINTED_STATUSES = ["running", "waiting", "unknown", "interrupted", "completed", "gave_up"] as const;
export type CheckpointedRunStatus = (typeof CHECKPOINTED_STATUSES)[number];

export const FAILURE_KINDS = ["slip", "repeated", "drift", "silent_success"] as const;
export type FailureKind = (typeof FAILURE_KINDS)[number];

export const GIVE_UP_CAUSES = ["tries", "repeated", "steps", "seconds", "cost", "crashes", "undo", "erased"] as const;
export type GiveUpCause = (typeof GIVE_UP_CAUSES)[number];

export interface SegmentFailure {
  /** Counted from 1. */
  segment: number;
  attempt: number;
  time: string;
  kind: FailureKind;
  /** Null if none was given, or once erased. */
  reason: string | null;
}

export interface CheckpointedRunSummary {
  agent: string;
  run: string;
  version: string;
  status: CheckpointedRunStatus;
  summary: string;
  started_at: string;
  ended_at: string | null;
  /** The segment in hand, or at which it gave up, counted from 1. Null once completed. */
  segment: number | null;
  /** How many segments have passed their checks. */
  saved: number;
  of: number;
  /** The call that it is `waiting` on, or whose outcome is `unknown`. */
  decision: string | null;
  /** Set from the moment that it begins to give up. */
  cause: GiveUpCause | null;
  tries: number;
  budget: { steps: number; seconds: number | null; cost: number | null };
  used: { steps: number; seconds: number; cost: number };
  failure_kinds: Record<FailureKind, number>;
  /** Attempts whose work was run again, at no cost of a try, because it had relied on effects that were then undone. */
  restarts: number;
}

export interface RunEffect {
  decision: string;
  segment: number;
  tool: string;
  /** Masked as the policy says. Null once erased, and for older effects once the later ones' have passed 1 MiB. */
  args: JsonObject | null;
  effect: Effect | null;
  state: DecisionState;
  /** The latest call that was to reverse it. */
  undo: { decision: string; state: DecisionState } | null;
}

export interface CheckpointedRun<State = Json> extends CheckpointedRunSummary {
  /** The plan as it was frozen. Null once erased. */
  plan: { done: string; segments: { name: string; done: string }[] } | null;
  /** The last state that passed its checks. Once `cause` is set, it describes work that may have been undone. */
  state: State;
  /** Whether the state has been erased. It is then null. */
  erased: boolean;
  /** The latest 20, oldest first. */
  failures: SegmentFailure[];
  /** The latest 1,000 writes that ran, oldest first. */
  effects: RunEffect[];
}

export interface CheckpointedRunQuery extends PageQuery {
  agent?: string;
  /** Only those that have neither completed nor given up. */
  open?: boolean;
}

export interface CheckpointedRunOperations {
  getCheckpointedRun(agent: string, run: string): Promise<CheckpointedRun>;
  /** By agent, newest first. */
  listCheckpointedRuns(query?: CheckpointedRunQuery): Promise<Page<CheckpointedRunSummary>>;
}
