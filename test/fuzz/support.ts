import fc from "fast-check";
import { RungsError } from "../../src/api/errors.js";

/** `RUNGS_TEST_FUZZ=100` tries a hundred times as many cases. */
const SCALE = Number(process.env.RUNGS_TEST_FUZZ ?? 1);

export const holds = (property, runs = 300) => fc.assert(property, { seed: 9, numRuns: runs * SCALE });

/** What `work` gives, or the product's own error. Any other is thrown. */
export async function orRefusal(work) {
  try {
    return await work();
  } catch (error) {
    if (error instanceof RungsError) return error;
    throw error;
  }
}

const AWKWARD = ["", " ", "\n", "\r", "\t", "\0", "\u00a0", "\ufeff", "\ud800", "é", "😀", "__proto__", "constructor"];

/** Text made of a grammar's own pieces gets further into its parser than random characters do. */
export const soup = (pieces, maxLength = 14) =>
  fc
    .array(fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...pieces) }, fc.constantFrom(...AWKWARD)), {
      maxLength,
      size: "max",
    })
    .map((parts) => parts.join(""));

/** The bytes of `sound`, with a few of them changed, dropped or repeated. */
export const damaged = (sound) => {
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('"<>{}[],:&\n-0')));
  const edit = fc.tuple(fc.noBias(fc.nat(sound.length)), fc.nat(4), fc.array(byte, { maxLength: 2 }));
  return fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) => {
    const bytes = [...Buffer.from(sound)];
    for (const [at, dropped, added] of edits) bytes.splice(at, dropped, ...added);
    return Buffer.from(bytes);
  });
};

function pathsIn(value, path = []) {
  const members = typeof value === "object" && value !== null ? Object.entries(value) : [];
  return members.flatMap(([key, member]) => [[...path, key], ...pathsIn(member, [...path, key])]);
}

/** `sound`, with one or two of its values missing or of another kind. */
export const misshapen = (sound) => {
  const odd = fc.constantFrom(undefined, null, true, -1, 0.5, 1e308, "", "x", "__proto__", "{", [], [null], [[]], {});
  const edit = fc.tuple(fc.noBias(fc.constantFrom(...pathsIn(sound))), fc.oneof(odd, fc.jsonValue({ maxDepth: 2 })));
  return fc.array(edit, { minLength: 1, maxLength: 2 }).map((edits) => {
    const copy = structuredClone(sound);
    for (const [path, value] of edits) {
      const holder = path.slice(0, -1).reduce((inner, key) => inner?.[key], copy);
      if (typeof holder === "object" && holder !== null) holder[path.at(-1)] = structuredClone(value);
    }
    return copy;
  });
};

/** The bytes in pieces, as a stream might hand them over. */
export function chunked(bytes, cuts) {
  const places = [0, ...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  return places.slice(1).map((end, index) => bytes.subarray(places[index], end));
}
