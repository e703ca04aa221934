import type { ScorecardQuery } from "../../../api/scorecard.js";
import { foldName } from "../../../formats/names.js";
import type { Row } from "./cells.js";

const NAMES = ["agent", "action", "version", "acceptance"] as const;
const MAX_REMEMBERED = 10_000;

/** `Support` and `support` are one agent. Each name keeps the spelling of the query, or else its first in the file. */
export class Spellings {
  readonly #first = new Map<string, string>();

  constructor({ agent = "", action = "", version = "" }: ScorecardQuery) {
    this.unify({ agent, action, version, acceptance: "" });
  }

  unify(row: Pick<Row, (typeof NAMES)[number]>): void {
    for (const column of NAMES) {
      if (row[column] === "") continue;
      const key = `${column} ${foldName(row[column]).replace(/\s+/g, " ").replace(/\.$/, "")}`;
      const first = this.#first.get(key);
      if (first !== undefined) row[column] = first;
      else if (this.#first.size < MAX_REMEMBERED) this.#first.set(key, row[column]);
    }
  }
}
