/** Says that something happened, and what to read for the rest. It holds no arguments or reasons. */
export interface RungsEvent {
  /** Its place in the ledger. */
  seq: number;
  time: string;
  /** Such as `decision.made` or `rung.changed`. New types may be added. */
  type: string;
  agent: string | null;
  action: string | null;
  version: string | null;
  run: string | null;
  decision: string | null;
  receipt: string | null;
  /** Only on a flight plan's own events. */
  plan?: string;
}

export interface EventQuery {
  agent?: string;
  /** An event's `seq`, or the `next` of a page. */
  after?: number | string;
  /** Default 100, at most 1,000. */
  limit?: number;
}

export interface WatchOptions {
  agent?: string;
  /** The `seq` of the last event seen. Default: only what happens from now on. */
  after?: number;
  /** Ends the stream. */
  signal?: AbortSignal;
}
