import type { Problems } from "./problems.js";
import { type Field, type Fields, name, type Value } from "./schema-values.js";
import { closest, type Fault, printable, quoted, shortened } from "./wording.js";
import { type Entry, isBlank, type Node } from "./yaml-tree.js";

type Output<F> = F extends { value: Value<infer Read> } ? Read : never;
type Defaulted<F> = F extends { fallback: unknown } ? Output<F> : Output<F> | undefined;

export interface Placed<Item> {
  value: Item;
  offset: number;
}

const fallbacks = new WeakMap<Field, unknown>();
let nameValue: Value<string> | undefined;

/** One map of the file, read key by key, so that a fault in one key hides none in the others. */
export class Section<Shape extends Fields> {
  readonly #entries: Map<string, Entry>;
  /** Keys that a reported fault may stand for, whose absence is then no news. */
  readonly #excused: (key: string) => boolean;
  readonly offset: number;

  /** `title` completes "in ...". */
  constructor(
    private readonly fields: Shape,
    { node, offset }: Pick<Entry, "node" | "offset">,
    readonly title: string,
    readonly problems: Problems,
  ) {
    this.offset = offset;
    const readable = this.#expectMap(node, title, `Its keys are ${Object.keys(fields).join(", ")}.`);
    this.#entries = node.kind === "map" ? node.entries : new Map();
    const misspelt = [...this.#entries.values()]
      .filter(({ key }) => !Object.hasOwn(fields, key))
      .map((entry) => this.#unknown(entry));
    this.#excused = (key) => !readable || misspelt.includes(key);
    for (const key in fields) {
      const example = fields[key]?.required;
      if (example && this.lacks(key))
        problems.add(offset, { message: `Missing key "${key}" in ${title}`, fix: `Add ${key}: ${example}.` });
    }
  }

  has(key: keyof Shape & string): boolean {
    return this.#entries.has(key);
  }

  /** Absent, and not through a fault that is reported already. */
  lacks(key: keyof Shape & string): boolean {
    return !this.has(key) && !this.#excused(key);
  }

  entry(key: keyof Shape & string): Entry | undefined {
    return this.#entries.get(key);
  }

  /** Reports a fault at a key's value. */
  report(key: keyof Shape & string, fault: Fault): void {
    this.problems.add(this.entry(key)?.node.offset ?? this.offset, fault);
  }

  /** The value as written. Undefined if it is absent or faulty. */
  written<Key extends keyof Shape & string>(key: Key): Output<Shape[Key]> | undefined {
    const node = this.entry(key)?.node;
    return node && (this.#read(key, node, this.fields[key]?.value) as Output<Shape[Key]> | undefined);
  }

  /** The value, or else its default. */
  get<Key extends keyof Shape & string>(key: Key): Defaulted<Shape[Key]> {
    return (this.written(key) ?? fallbackOf(this.fields[key] as Field)) as Defaulted<Shape[Key]>;
  }

  /** A list's items. One item alone stands for a list of it. */
  items(key: keyof Shape & string): Node[] {
    const node = this.entry(key)?.node;
    if (!node || isBlank(node)) return [];
    return node.kind === "list" ? node.items : [node];
  }

  /** A list's sound values. */
  list<Key extends keyof Shape & string>(key: Key): Placed<Output<Shape[Key]>>[] {
    const whole = this.entry(key)?.node;
    // `redact: a, b` is one string to YAML, and would mask nothing.
    if (this.fields[key]?.list && whole?.kind === "scalar" && whole.text.includes(",")) {
      const fix = `Put brackets around it: [${printable(shortened(whole.text, 60))}].`;
      this.report(key, { message: `${key} has commas but is not a list`, fix });
      return [];
    }
    return this.items(key).flatMap((node) => {
      const value = this.#read(`Each entry of ${key}`, node, this.fields[key]?.value) as Output<Shape[Key]> | undefined;
      return value === undefined ? [] : [{ value, offset: node.offset }];
    });
  }

  values<Key extends keyof Shape & string>(key: Key): Output<Shape[Key]>[] {
    return [...new Set(this.list(key).map(({ value }) => value))];
  }

  /** The maps in a list. */
  sections<Inner extends Fields>(key: keyof Shape & string, fields: Inner, title: string): Section<Inner>[] {
    return this.items(key).map((node) => new Section(fields, { node, offset: node.offset }, title, this.problems));
  }

  /** The entries of a map whose keys are the user's own names. */
  named(key: keyof Shape & string): Entry[] {
    const node = this.entry(key)?.node;
    if (node)
      this.#expectMap(node, key, "Write each name as a key, with no dash before it, and indent its own keys below it.");
    const entries = node?.kind === "map" ? [...node.entries.values()] : [];
    nameValue ??= name();
    for (const { key: text, offset } of entries) {
      this.#read(`Each key of ${key}`, { kind: "scalar", value: text, text, offset, size: 0 }, nameValue);
    }
    return entries;
  }

  #expectMap(node: Node, title: string, fix: string): boolean {
    if (node.kind === "map") return !node.damaged;
    if (isBlank(node)) return true;
    if (node.kind !== "broken")
      this.problems.add(node.offset, { message: `Expected keys and values in ${title}, not ${describe(node)}`, fix });
    return false;
  }

  #unknown({ key, offset }: Entry): string | undefined {
    const keys = Object.keys(this.fields);
    const meant = closest(key, keys);
    let fix = meant ? `Did you mean "${meant}"?` : `Check its indentation. The keys here are ${keys.join(", ")}.`;
    if (/^\d+$/.test(key)) fix = "Write numbers with a decimal point and no comma.";
    else if (/^\w+:\S/.test(key)) fix = "Put a space after the colon.";
    this.problems.add(offset, { message: `Unknown key ${quoted(key)} in ${this.title}`, fix });
    return meant ?? key.split(":")[0];
  }

  #read(subject: string, node: Node, value: Value<unknown> | undefined): unknown {
    if (node.kind === "broken" || !value) return undefined;
    if (node.kind === "scalar") {
      const parsed = value.schema.safeParse(node.value);
      if (parsed.success) return parsed.data;
      // YAML reads `007` and `true` as a number and a boolean, even where only text can be meant.
      const asText = isBlank(node) ? parsed : value.schema.safeParse(node.text);
      if (asText.success) return asText.data;
    }
    const fix = isBlank(node)
      ? "Give it a value, or remove it."
      : value.fix(node.kind === "scalar" ? node.text.slice(0, 60) : "");
    this.problems.add(node.offset, { message: `${subject} must be ${value.expected}, not ${describe(node)}`, fix });
    return undefined;
  }
}

export function fallbackOf<F extends Field>(field: F): Defaulted<F> {
  if (field.fallback !== undefined && !fallbacks.has(field))
    fallbacks.set(field, field.value?.schema.parse(field.fallback));
  return fallbacks.get(field) as Defaulted<F>;
}

function describe(node: Node): string {
  if (node.kind !== "scalar") return `a ${node.kind}`;
  return isBlank(node) ? "empty" : quoted(node.text);
}
