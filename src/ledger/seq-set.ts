const PAGE = 8192;

/** A set of event numbers at one bit each, for sets that may run to most of a ledger. */
export class SeqSet {
  readonly #pages = new Map<number, Uint8Array>();

  add(seq: number): void {
    const page = this.#pages.get(Math.floor(seq / PAGE)) ?? new Uint8Array(PAGE / 8);
    this.#pages.set(Math.floor(seq / PAGE), page);
    const byte = (seq % PAGE) >> 3;
    page[byte] = (page[byte] ?? 0) | (1 << (seq % 8));
  }

  /** Returns whether it was there. */
  delete(seq: number): boolean {
    const page = this.#pages.get(Math.floor(seq / PAGE));
    const [byte, bit] = [(seq % PAGE) >> 3, 1 << (seq % 8)];
    const bits = page?.[byte] ?? 0;
    if (page) page[byte] = bits & ~bit;
    return (bits & bit) !== 0;
  }

  /** The numbers must have been added in order. */
  least(): number | undefined {
    for (const [number, page] of this.#pages) {
      const byte = page.findIndex((bits) => bits !== 0);
      const bits = page[byte];
      if (bits) return number * PAGE + byte * 8 + Math.log2(bits & -bits);
    }
    return undefined;
  }
}
