/** A tool name in which `*` stands for any text, with the place in the file of the action that lists it. */
export interface ToolPattern {
  text: string;
  position: number;
  /** The text between the stars. An exact name has one part. */
  parts: string[];
}

/** Values filed under the start, or the end, that a name must have. */
class Affixes<Value> {
  readonly #values = new Map<string, Value>();
  readonly #lengths = new Set<number>();

  constructor(private readonly side: "start" | "end") {}

  at(affix: string, create: () => Value): Value {
    const value = this.#values.get(affix) ?? create();
    this.#values.set(affix, value);
    this.#lengths.add(affix.length);
    return value;
  }

  fitting(name: string): Value[] {
    const found: Value[] = [];
    for (const length of this.#lengths) {
      if (length > name.length) continue;
      const value = this.#values.get(this.side === "start" ? name.slice(0, length) : name.slice(name.length - length));
      if (value) found.push(value);
    }
    return found;
  }

  all(): Value[] {
    return [...this.#values.values()];
  }
}

/** Finds patterns by their literal start and end, so that a look-up does not grow with the number of actions. */
export class ToolIndex {
  readonly #exact = new Map<string, ToolPattern[]>();
  readonly #globs = new Affixes<Affixes<ToolPattern[]>>("start");
  readonly #all: ToolPattern[] = [];
  #sorted = true;

  /** Positions must be added in rising order. */
  add(text: string, position: number): void {
    const pattern = { text, position, parts: text.split("*") };
    this.#all.push(pattern);
    this.#sorted = false;
    if (pattern.parts.length > 1) {
      const byEnd = this.#globs.at(startOf(pattern), () => new Affixes("end"));
      byEnd.at(endOf(pattern), () => []).push(pattern);
    } else if (this.#exact.has(text)) this.#exact.get(text)?.push(pattern);
    else this.#exact.set(text, [pattern]);
  }

  /** The patterns that match a name, in the file's order. Given a pattern, those that match all that it does. */
  matching(name: string): readonly ToolPattern[] {
    const exact = this.#exact.get(name) ?? [];
    const globs: ToolPattern[] = [];
    for (const byEnd of this.#globs.fitting(name)) {
      for (const patterns of byEnd.fitting(name)) {
        for (const pattern of patterns) if (matchesGlob(pattern.parts, name)) globs.push(pattern);
      }
    }
    return globs.length === 0 ? exact : globs.concat(exact).sort((left, right) => left.position - right.position);
  }

  /** The patterns that share at least one name with `text`, in no order and perhaps repeated. */
  overlapping(text: string): readonly ToolPattern[] {
    const glob = { parts: text.split("*") };
    if (glob.parts.length === 1) return this.matching(text);
    const shorter = this.#globs.fitting(startOf(glob)).flatMap((byEnd) => byEnd.all().flat());
    // Two globs meet if their starts agree and their ends agree: the stars absorb the rest.
    return [...shorter, ...this.#startingWith(startOf(glob))].filter((other) =>
      other.parts.length === 1
        ? matchesGlob(glob.parts, other.text)
        : endOf(glob).endsWith(endOf(other)) || endOf(other).endsWith(endOf(glob)),
    );
  }

  #startingWith(start: string): ToolPattern[] {
    if (!this.#sorted) this.#all.sort((left, right) => Number(left.text > right.text) - Number(left.text < right.text));
    this.#sorted = true;
    const first = this.#countWhile((text) => text < start);
    return this.#all.slice(
      first,
      this.#countWhile((text) => text < start || text.startsWith(start)),
    );
  }

  #countWhile(holds: (text: string) => boolean): number {
    let [low, high] = [0, this.#all.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (holds(this.#all[middle]?.text ?? "")) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

function startOf({ parts }: Pick<ToolPattern, "parts">): string {
  return parts[0] ?? "";
}

function endOf({ parts }: Pick<ToolPattern, "parts">): string {
  return parts.at(-1) ?? "";
}

/** Taking each middle part at its first occurrence is always right, so nothing backtracks. */
export function matchesGlob(parts: string[], name: string): boolean {
  const [start, end] = [startOf({ parts }), endOf({ parts })];
  if (!name.startsWith(start) || !name.endsWith(end)) return false;
  let offset = start.length;
  for (const part of parts.slice(1, -1)) {
    const found = name.indexOf(part, offset);
    if (found < 0) return false;
    offset = found + part.length;
  }
  return offset <= name.length - end.length;
}
