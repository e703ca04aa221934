import type { Decision } from "../../api/decisions.js";

/** A value, or a function that reads it from what the framework knows of the run. Never take it from a model. */
type From<Source, Value> = Value | ([Source] extends [never] ? never : (source: Source) => Value);

export interface GateOptions<Source = never> {
  /** The task that the calls belong to: a ticket, a conversation. It must be the same after a resume. */
  run: From<Source, string>;
  /** What the calling code knows and the arguments do not show. */
  context?: From<Source, Record<string, unknown>>;
  /** Whom the calls are about, so that they can be found and erased. */
  subject?: From<Source, string>;
  /** The round of the job, for a bar with `cycle: labelled`. */
  cycle?: From<Source, string>;
  /** Names the tools that run with no gate. One that cannot be gated is refused unless it is named here. */
  ungated?: readonly string[];
  /** Hears of each hold that the framework pauses for, each time that it does. */
  onHold?: (decision: Decision, toolCallId: string) => unknown;
}
