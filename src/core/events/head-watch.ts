import type { StoreAccess } from "../../store/store.js";
import { Places } from "../places.js";

const MAX_WATCHERS = 200;
const LOOK_EVERY_MS = 100;

interface Watcher {
  seq: number;
  until: number;
  wake(): void;
}

/** Tells watchers when the ledger has grown. Another process may be writing it, so one look serves them all. */
export class HeadWatch {
  readonly #store: StoreAccess;
  readonly #asleep = new Set<Watcher>();
  readonly places = new Places(MAX_WATCHERS, "event streams are already open.");
  #looking = false;
  dismissed = false;

  constructor(store: StoreAccess) {
    this.#store = store;
  }

  /** Resolves once there is an event after `seq`, or sooner if `patience_ms` passes or the watcher must leave. */
  grownPast(seq: number, patience_ms: number, signal: AbortSignal | undefined): Promise<void> {
    if (this.dismissed || signal?.aborted) return Promise.resolve();
    return new Promise((resolve) => {
      const wake = (): void => {
        this.#asleep.delete(watcher);
        signal?.removeEventListener("abort", wake);
        resolve();
      };
      const watcher = { seq, until: performance.now() + patience_ms, wake };
      signal?.addEventListener("abort", wake);
      this.#asleep.add(watcher);
      if (!this.#looking) this.#lookSoon();
    });
  }

  dismiss(): void {
    this.dismissed = true;
    for (const watcher of this.#asleep) watcher.wake();
  }

  #lookSoon(): void {
    this.#looking = this.#asleep.size > 0;
    if (!this.#looking) return;
    setTimeout(async () => {
      // A failure wakes everyone, so that each meets it in its own read.
      const head = await this.#store.read(async (view) => view.head.seq).catch(() => Infinity);
      for (const watcher of this.#asleep) if (head > watcher.seq || performance.now() >= watcher.until) watcher.wake();
      this.#lookSoon();
    }, LOOK_EVERY_MS);
  }
}
