import type { Report } from "./protocol.js";

/** Ends a turn early, with what to tell the ledger. Work that catches it gains nothing, since the turn stays over. */
export class Halt extends Error {
  override readonly name = "AbortError";
  readonly report: Report;

  constructor(message: string, report: Report = { kind: "alive" }) {
    super(message);
    this.report = report;
  }
}

/** What a worker does between two reports that move the run on: an attempt, the deferred calls, or the undoing. */
export class Turn {
  readonly signal: AbortSignal;
  /** The calls that were released and whose outcome the ledger does not have. */
  readonly unsettled = new Set<string>();
  fault: { error: unknown } | null = null;
  readonly #end = new AbortController();
  readonly #underWay = new Set<Promise<unknown>>();

  constructor(outer: AbortSignal) {
    this.signal = AbortSignal.any([outer, this.#end.signal]);
  }

  end(reason: unknown): void {
    this.#end.abort(reason);
  }

  /** Counts even after the turn has ended, since a call that got no answer may have been released. */
  fail(error: unknown): void {
    this.fault ??= { error };
    this.end(error);
  }

  halt(message: string, report?: Report): never {
    this.end(new Halt(message, report));
    throw this.signal.reason;
  }

  /** Work may forget to await a call, and the turn must still not end before the call has. */
  track<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.signal.aborted ? Promise.reject(this.signal.reason) : work();
    const over = result.then(
      () => this.#underWay.delete(over),
      () => this.#underWay.delete(over),
    ) as Promise<unknown>;
    this.#underWay.add(over);
    return result;
  }

  async idle(): Promise<void> {
    while (this.#underWay.size > 0) await Promise.all(this.#underWay);
  }

  /** Gives up on code that ignores the signal. */
  async until<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const { signal } = this;
    signal.throwIfAborted();
    let stop = (): void => undefined;
    const ended = new Promise<never>((_, reject) => {
      stop = () => reject(signal.reason);
      signal.addEventListener("abort", stop);
    });
    try {
      return await Promise.race([ended, (async () => work())()]);
    } finally {
      signal.removeEventListener("abort", stop);
    }
  }
}

/** Runs each piece of work once the one before it has settled. */
export function oneAtATime(): <Result>(work: () => Promise<Result>) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => undefined);
    return result;
  };
}
