/** Ordered so that a run's outcome is the greatest of its rows'. */
export const OUTCOME = { unpicked: 0, good: 1, bad: 2, critical: 3 } as const;
/** The run or label of a row that has none. */
export const NONE = -1;

const WIDTH = 4;

/** A history's rows in the file's order, at 16 bytes each. Names are held elsewhere, and are numbers here. */
export class Rows {
  length = 0;
  #cells = new Int32Array(1024 * WIDTH);

  add(track: number, outcome: number, run: number, label: number): void {
    const at = this.length++ * WIDTH;
    if (at === this.#cells.length) {
      const full = this.#cells;
      this.#cells = new Int32Array(full.length * 2);
      this.#cells.set(full);
    }
    this.#cells[at] = track;
    this.#cells[at + 1] = outcome;
    this.#cells[at + 2] = run;
    this.#cells[at + 3] = label;
  }

  track(index: number): number {
    return this.#cells[index * WIDTH] as number;
  }

  outcome(index: number): number {
    return this.#cells[index * WIDTH + 1] as number;
  }

  run(index: number): number {
    return this.#cells[index * WIDTH + 2] as number;
  }

  label(index: number): number {
    return this.#cells[index * WIDTH + 3] as number;
  }
}
