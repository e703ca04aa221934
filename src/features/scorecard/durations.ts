/** Quantiles in bounded memory: lengths are counted at three significant digits, so a decade has 900 entries at most. */
export class Durations {
  count = 0;
  longest: number | null = null;
  readonly #counts = new Map<number, number>();

  add(length: number): void {
    const rounded = Number(length.toPrecision(3));
    this.#counts.set(rounded, (this.#counts.get(rounded) ?? 0) + 1);
    this.longest = Math.max(this.longest ?? 0, length);
    this.count++;
  }

  /** Of an even number, halfway between the middle two. */
  get median(): number | null {
    const [lower, upper] = [this.quantile(0.5), this.#at(Math.floor(this.count / 2) + 1)];
    return lower === null || upper === null ? null : (lower + upper) / 2;
  }

  /** The least length that this share of them does not exceed. */
  quantile(share: number): number | null {
    return this.#at(share * this.count);
  }

  #at(rank: number): number | null {
    let seen = 0;
    for (const [length, count] of [...this.#counts].sort(([one], [other]) => one - other)) {
      seen += count;
      if (seen >= rank) return Math.min(length, this.longest ?? length);
    }
    return null;
  }
}
