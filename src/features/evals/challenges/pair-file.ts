import type { PairInput } from "../../../api/challenges.js";
import type { Problem } from "../../../api/errors.js";
import { refusal } from "../../../formats/faults.js";
import { number, quoted } from "../../../policy/wording.js";
import { type Entry, fileSource } from "../run/source.js";
import { MAX_PAIRS } from "./send.js";

const FIELDS = ["input", "incumbent", "challenger"];

/** The pairs of a JSON Lines file. It is read through first, so that a fault on any line adds none of them. */
export async function readPairFile(file: string): Promise<AsyncIterable<PairInput[]>> {
  const source = await fileSource(file);
  const refuse = (problem: Problem): never => {
    throw refusal([{ file, ...problem }]);
  };
  const pairOf = ({ name, item }: Entry): PairInput => {
    const lacking = FIELDS.find((field) => item?.[field] === undefined);
    if (lacking)
      refuse({
        message: `The pair (${name}) has no field ${quoted(lacking)}`,
        fix: "Each needs input, incumbent and challenger. Write null for a version that produced nothing.",
      });
    const { input = null, incumbent = null, challenger = null } = item ?? {};
    return { input, incumbent, challenger };
  };

  let count = 0;
  for await (const batch of source()) {
    count += batch.map(pairOf).length;
    if (count > MAX_PAIRS)
      refuse({ message: `There are more than ${number(MAX_PAIRS)} pairs`, fix: "Take a random sample of them." });
  }
  if (count === 0) refuse({ message: "There are no pairs", fix: "Put one JSON object on each line." });
  return (async function* () {
    for await (const batch of source()) yield batch.map(pairOf);
  })();
}
