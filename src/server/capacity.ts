import { RungsError } from "../api/errors.js";

const MIB = 1024 * 1024;
/** For each pool. One holder can take only half of each. */
const LIMITS = { requests: 4000, bytes: 64 * MIB, "unread replies": 128 * MIB, "long operations": 8 };

type Use = Record<keyof typeof LIMITS, number>;
/** Kept apart, so that no number of runaway agents leaves the person who would stop them without room. */
export type Pool = "agents" | "people" | "callbacks";

/** One request's share. */
export interface Ticket {
  /** Throws `overloaded` if there is no room. */
  take(what: keyof Use, amount: number): void;
  /** Counts what cannot be refused any more. */
  add(what: keyof Use, amount: number): void;
  /** Keeps the share past the request's own end, until `over` settles. */
  extend(over: Promise<unknown>): void;
  release(): void;
}

function unused(): Use {
  return { requests: 0, bytes: 0, "unread replies": 0, "long operations": 0 };
}

/** Bounds the requests under way and what they hold, for each pool and each holder. */
export class Capacity {
  readonly #pools: Record<Pool, Use> = { agents: unused(), people: unused(), callbacks: unused() };
  readonly #byHolder = new WeakMap<object, Use>();

  get requests(): number {
    return Object.values(this.#pools).reduce((sum, { requests }) => sum + requests, 0);
  }

  admit(pool: Pool, holder: object): Ticket {
    const own = this.#byHolder.get(holder) ?? unused();
    this.#byHolder.set(holder, own);
    const ticket = new Share(this.#pools[pool], own);
    ticket.take("requests", 1);
    return ticket;
  }
}

class Share implements Ticket {
  readonly #held: [what: keyof Use, amount: number][] = [];
  #keepers = 1;

  constructor(
    readonly pool: Use,
    readonly own: Use,
  ) {}

  take(what: keyof Use, amount: number): void {
    if (this.own[what] + amount > LIMITS[what] / 2 || this.pool[what] + amount > LIMITS[what]) {
      throw new RungsError("overloaded", `Too many ${what} are under way. This request was not acted on; try again.`);
    }
    this.add(what, amount);
  }

  add(what: keyof Use, amount: number): void {
    this.pool[what] += amount;
    this.own[what] += amount;
    this.#held.push([what, amount]);
  }

  extend(over: Promise<unknown>): void {
    this.#keepers++;
    const release = (): void => this.release();
    over.then(release, release);
  }

  release(): void {
    if (--this.#keepers > 0) return;
    for (const [what, amount] of this.#held) {
      this.pool[what] -= amount;
      this.own[what] -= amount;
    }
  }
}
