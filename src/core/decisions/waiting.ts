import type { Decision } from "../../api/decisions.js";
import type { StoreAccess } from "../../store/store.js";
import type { View } from "../../store/transaction.js";
import { Places } from "../places.js";
import { stopOn } from "../stops/table.js";
import { DECISIONS } from "./tables.js";

const MAX_WAITERS = 1000;
const LOOK_EVERY_MS = 50;

interface Waiter {
  hold: Decision;
  deadline: number;
  leave(askAgain: boolean): void;
}

/** Calls that wait for an answer. It may be given in another process, so one look at the store serves them all. */
export class WaitingRoom {
  readonly #store: StoreAccess;
  readonly #waiters = new Set<Waiter>();
  readonly #places = new Places(MAX_WAITERS, "calls are already waiting. Ask without `wait`, and ask again later.");
  #timer: NodeJS.Timeout | null = null;
  #dismissed = false;

  constructor(store: StoreAccess) {
    this.#store = store;
  }

  /** A place is taken before the call is decided, so that a refusal leaves nothing behind. */
  async admit<Result>(name: string, visit: () => Promise<Result>): Promise<Result> {
    const leave = this.#places.take(name);
    return visit().finally(leave);
  }

  /** True when it is worth asking again. False when the caller has gone, and nothing may be released for it. */
  wait(hold: Decision, deadline: number, signal: AbortSignal | undefined): Promise<boolean> {
    if (this.#dismissed || signal?.aborted) return Promise.resolve(false);
    return new Promise((resolve) => {
      const onAbort = (): void => waiter.leave(false);
      const waiter: Waiter = {
        hold,
        deadline,
        leave: (askAgain) => {
          this.#waiters.delete(waiter);
          signal?.removeEventListener("abort", onAbort);
          resolve(askAgain);
        },
      };
      signal?.addEventListener("abort", onAbort);
      this.#waiters.add(waiter);
      this.#timer ??= setTimeout(() => this.#look(), LOOK_EVERY_MS);
    });
  }

  /** Sends everyone away with the hold that they have, now and from now on. */
  dismiss(): void {
    this.#dismissed = true;
    for (const waiter of this.#waiters) waiter.leave(false);
  }

  async #look(): Promise<void> {
    const waiters = [...this.#waiters];
    // While the store is down nothing can have changed. Each waiter meets the failure when its time is up.
    const moved = await this.#store.read((view) => thoseWithNews(view, waiters)).catch(() => new Set<Waiter>());
    for (const waiter of waiters) if (moved.has(waiter) || performance.now() >= waiter.deadline) waiter.leave(true);
    this.#timer = this.#waiters.size > 0 ? setTimeout(() => this.#look(), LOOK_EVERY_MS) : null;
  }
}

async function thoseWithNews(view: View, waiters: readonly Waiter[]): Promise<Set<Waiter>> {
  const held = await view.rows.getMany(
    DECISIONS,
    waiters.map(({ hold }) => hold.id),
  );
  const moved = new Set<Waiter>();
  for (const [index, waiter] of waiters.entries()) {
    const { proceeds_at } = waiter.hold;
    const proceeds = proceeds_at !== null && Date.parse(proceeds_at) <= view.now;
    if (held[index]?.state !== "held" || proceeds || (await stopOn(view, waiter.hold))) moved.add(waiter);
  }
  return moved;
}
