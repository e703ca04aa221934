import { RungsError } from "../api/errors.js";

/** A number of places for each name, and twice that for all, so that no one holder can shut the others out. */
export class Places {
  readonly #each: number;
  readonly #refusal: string;
  readonly #byName = new Map<string, number>();
  #taken = 0;

  constructor(each: number, refusal: string) {
    this.#each = each;
    this.#refusal = refusal;
  }

  /** Returns the way to give the place back, which may be called more than once. */
  take(name: string): () => void {
    const own = this.#byName.get(name) ?? 0;
    if (own >= this.#each) throw new RungsError("overloaded", `${own.toLocaleString("en-US")} ${this.#refusal}`);
    if (this.#taken >= 2 * this.#each)
      throw new RungsError("overloaded", `${this.#taken.toLocaleString("en-US")} ${this.#refusal}`);
    this.#count(name, 1);
    let held = true;
    return () => {
      if (held) this.#count(name, -1);
      held = false;
    };
  }

  #count(name: string, change: number): void {
    const own = (this.#byName.get(name) ?? 0) + change;
    if (own === 0) this.#byName.delete(name);
    else this.#byName.set(name, own);
    this.#taken += change;
  }
}
