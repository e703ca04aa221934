import { hash } from "node:crypto";
import { RungsError } from "../../../api/errors.js";
import type { EvalDefinition } from "../../../api/eval-definitions.js";
import { canonical } from "../../../ledger/json.js";
import { quoted } from "../../../policy/wording.js";
import { fieldAt } from "./fields.js";
import type { Entry } from "./source.js";

const MAX_STRATA = 200;
/** No value is written so. */
const POOLED = "";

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
  private pooled = false;

  constructor(
    private readonly settings: Pick<EvalDefinition["sample"], "size" | "by">,
    private readonly seed: string,
  ) {}

  /** Items that lack the field are a stratum too. */
  add({ key, item, call }: Entry): void {
    const { size, by } = this.settings;
    const value = canonical(by === null || item === null ? null : fieldAt(item, by));
    // A file can be refused and mended. Calls cannot, and an agent must not escape scoring by varying a field.
    if (call && !this.strata.has(value) && this.strata.size === this.most) this.pool();
    const name = this.pooled ? POOLED : value;
    const stratum = this.strata.get(name) ?? this.open(name);
    stratum.items++;
    if (stratum.lowest.push({ key, rank: rankOf(this.seed, "sample", key) }) > 2 * size)
      stratum.lowest.sort(byRank).length = size;
  }

  /** Why the sample is not stratified, although `by` asks for that. */
  get warning(): string | null {
    const { by } = this.settings;
    if (by === null) return null;
    if (this.pooled)
      return `The field ${quoted(by)} has more than ${this.most} values, so the sample is not stratified.`;
    const absent = this.strata.size === 1 && this.strata.has("null");
    return absent ? `No item has the field ${quoted(by)}, so the sample is not stratified.` : null;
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

  private get most(): number {
    return Math.min(this.settings.size, MAX_STRATA);
  }

  /** The lowest ranks of the whole are among the lowest of its parts. */
  private pool(): void {
    if (this.pooled) return;
    const all = [...this.strata.values()];
    const items = all.reduce((sum, stratum) => sum + stratum.items, 0);
    this.strata.clear();
    this.strata.set(POOLED, { items, lowest: all.flatMap(({ lowest }) => lowest) });
    this.pooled = true;
  }

  private open(value: string): Stratum {
    const { size, by } = this.settings;
    const { most } = this;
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

/** Null where neither judges nor people see a sample. */
export function samplerFor({ dials, label, sample }: EvalDefinition, seed: string): Sampler | null {
  return dials.length > 0 || label > 0 ? new Sampler(sample, seed) : null;
}
