import { RungsError } from "./errors.js";

/** Lets `close` wait for the work under way, so that a tool which is running can still record its result. */
export class Lifecycle {
  readonly #stopWaiting: () => void;
  readonly #release: () => Promise<void>;
  readonly #closed = new AbortController();
  #underWay = 0;
  #onIdle: (() => void) | null = null;
  #closing: Promise<void> | null = null;

  constructor(hooks: { stopWaiting(): void; release(): Promise<void> }) {
    this.#stopWaiting = hooks.stopWaiting;
    this.#release = hooks.release;
  }

  get closing(): boolean {
    return this.#closing !== null;
  }

  /** Aborted when `close` is called. */
  get signal(): AbortSignal {
    return this.#closed.signal;
  }

  async track<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#closing) throw new RungsError("closed", "This handle has been closed.");
    this.#underWay++;
    try {
      return await work();
    } finally {
      if (--this.#underWay === 0) this.#onIdle?.();
    }
  }

  close(): Promise<void> {
    this.#closing ??= new Promise<void>((resolve) => {
      this.#closed.abort();
      this.#stopWaiting();
      this.#onIdle = resolve;
      if (this.#underWay === 0) resolve();
    }).then(this.#release);
    return this.#closing;
  }
}
