import { hash } from "node:crypto";
import { RungsError } from "../../../api/errors.js";
import type { EvalDefinition } from "../../../api/eval-definitions.js";
import { canonical } from "../../../ledger/json.js";
import { quoted } from "../../../policy/wording.js";
import { fieldAt } from "./fields.js";
import type { Entry } from "./source.js";

const MAX_STRATA = 200;

interface Ranked {
  key: string;
  rank: string;
}

interface Stratum {
  items: number;
  /** Holds at least the lowest ranks that the sample could need. */
  lowest: Ranked[];
}

/** A place in a random order that only the seed decides. Each purpose has an order of its own. */
export function rankOf(seed: string, purpose: "sample" | "label", key: string): string {
  return hash("sha256", `${seed}\0${purpose}\0${key}`);
}

export function byRank(one: { rank: string }, other: { rank: string }): number {
  return one.rank < other.rank ? -1 : Number(one.rank > other.rank);
}

/** Draws a stratified sample from a stream, and holds none of its items. */
export class Sampler {
  private readonly strata = new Map<string, Stratum>();

  constructor(
    private readonly settings: Pick<EvalDefinition["sample"], "size" | "by">,
    private readonly seed: string,
  ) {}

  /** Items that lack the field are a stratum too. */
  add({ key, item }: Entry): void {
    const { size, by } = this.settings;
    const value = canonical(by === null || item === null ? null : fieldAt(item, by));
    const stratum = this.strata.get(value) ?? this.open(value);
    stratum.items++;
    if (stratum.lowest.push({ key, rank: rankOf(this.seed, "sample", key) }) > 2 * size)
      stratum.lowest.sort(byRank).length = size;
  }

  /** True when `by` names a field that no item has. */
  get unstratified(): boolean {
    return this.settings.by !== null && this.strata.size === 1 && this.strata.has("null");
  }

  /** The keys of the sample in a random order, each with the number of items that it stands for. */
  draw(): Map<string, number> {
    const strata = [...this.strata.keys()]
      .sort()
      .map((value) => ({ ...(this.strata.get(value) as Stratum), taken: 1 }));
    // Sainte-Laguë's method: each further place goes to the stratum that is furthest below its share.
    const claim = ({ items, taken }: { items: number; taken: number }): number => items / (taken + 0.5);
    for (let places = strata.length; places < this.settings.size; places++) {
      const open = strata.filter(({ items, taken }) => taken < items);
      if (open.length === 0) break;
      open.reduce((best, each) => (claim(each) > claim(best) ? each : best)).taken++;
    }
    const chosen = strata.flatMap(({ items, lowest, taken }) =>
      lowest
        .sort(byRank)
        .slice(0, taken)
        .map((ranked) => ({ ...ranked, weight: items / taken })),
    );
    return new Map(chosen.sort(byRank).map(({ key, weight }) => [key, weight]));
  }

  private open(value: string): Stratum {
    const { size, by } = this.settings;
    const most = Math.min(size, MAX_STRATA);
    if (this.strata.size === most) {
      const why =
        size < MAX_STRATA
          ? `and a sample of ${size} needs an item of each. Raise its \`size\`, or sample`
          : "which is the limit. Sample";
      const message = `The field ${quoted(by ?? "")} has more than ${most} values, ${why} by a field with fewer.`;
      throw new RungsError("invalid_input", message);
    }
    const stratum = { items: 0, lowest: [] };
    this.strata.set(value, stratum);
    return stratum;
  }
}
