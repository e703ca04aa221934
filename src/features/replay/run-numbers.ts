import { randomInt } from "node:crypto";

/**
 * Numbers runs from 0 in order of first appearance. A history may hold a million of them, and at that size a Map cost
 * nearly as much as parsing the file, so this is an open-addressed table: a new run touches one place in memory.
 */
export class RunNumbers {
  readonly #names: string[] = [];
  readonly #tracks: number[] = [];
  /** Unknown to whoever named the runs, so that they cannot be made to collide. It never affects a number. */
  readonly #seed = randomInt(2 ** 30);
  /** Pairs of a hash and a run's number plus one. At most half are in use. */
  #slots = new Int32Array(2048);

  get size(): number {
    return this.#names.length;
  }

  /** The same name on another track is another run. */
  numberOf(track: number, name: string): number {
    const hash = hashOf(this.#seed + track, name);
    const slots = this.#slots;
    const mask = slots.length - 2;
    let at = hash & mask;
    for (; slots[at + 1] !== 0; at = (at + 2) & mask) {
      const run = (slots[at + 1] as number) - 1;
      if (slots[at] === hash && this.#names[run] === name && this.#tracks[run] === track) return run;
    }
    this.#tracks.push(track);
    const size = this.#names.push(name);
    slots[at] = hash;
    slots[at + 1] = size;
    if (size * 4 > slots.length) this.#slots = doubled(slots);
    return size - 1;
  }
}

function hashOf(seed: number, text: string): number {
  let hash = Math.imul(seed, 0x9e3779b1);
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x5bd1e995);
    hash ^= hash >>> 15;
  }
  return hash;
}

function doubled(full: Int32Array): Int32Array<ArrayBuffer> {
  const slots = new Int32Array(full.length * 2);
  const mask = slots.length - 2;
  for (let from = 0; from < full.length; from += 2) {
    if (full[from + 1] === 0) continue;
    let at = (full[from] as number) & mask;
    while (slots[at + 1] !== 0) at = (at + 2) & mask;
    slots[at] = full[from] as number;
    slots[at + 1] = full[from + 1] as number;
  }
  return slots;
}
