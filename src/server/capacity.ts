import { RungsError } from "../api/errors.js";

/** One token can take only half of each, so that a runaway agent leaves room for the person who stops it. */
const MAX_REQUESTS = 4000;
const MAX_BYTES = 64 * 1024 * 1024;

interface Use {
  requests: number;
  bytes: number;
}

/** One request's share. */
export interface Ticket {
  reserve(bytes: number): void;
  release(): void;
}

/** Bounds the requests under way and the bodies that they hold, in all and for each holder. */
export class Capacity {
  readonly total: Use = { requests: 0, bytes: 0 };
  readonly #byHolder = new WeakMap<object, Use>();

  admit(holder: object): Ticket {
    const own = this.#byHolder.get(holder) ?? { requests: 0, bytes: 0 };
    this.#byHolder.set(holder, own);
    const held: Use = { requests: 0, bytes: 0 };
    const add = (what: keyof Use, amount: number): void => {
      for (const use of [this.total, own, held]) use[what] += amount;
    };
    const take = (what: keyof Use, amount: number, most: number): void => {
      if (own[what] + amount > most / 2 || this.total[what] + amount > most) {
        throw new RungsError("overloaded", `Too many ${what} are under way. This request was not acted on; try again.`);
      }
      add(what, amount);
    };
    take("requests", 1, MAX_REQUESTS);
    return {
      reserve: (bytes) => take("bytes", bytes, MAX_BYTES),
      release() {
        add("requests", -held.requests);
        add("bytes", -held.bytes);
      },
    };
  }
}
