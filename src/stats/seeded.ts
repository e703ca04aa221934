/** Draws whole numbers from 0 up to, and not including, `count`. */
export type Pick = (count: number) => number;

/** SplitMix32. The same seed gives the same draws on every machine. */
export function seededPick(seed: number): Pick {
  // A typed cell, since a captured variable would be boxed anew at most draws.
  const state = Int32Array.of(seed);
  return (count) => {
    let bits = ((state[0] as number) + 0x9e3779b9) | 0;
    state[0] = bits;
    bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return Math.floor((((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32) * count);
  };
}
