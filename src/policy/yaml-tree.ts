import { type Alias, isAlias, isMap, isSeq, type ParsedNode, type Scalar, type YAMLMap } from "yaml";
import type { Problems } from "./problems.js";
import { quoted } from "./wording.js";
import { MAX_BYTES, MAX_NESTING, parseYaml, QUOTE_IT } from "./yaml-syntax.js";

/** A YAML value with its place in the file. `broken` stands for one whose fault is reported already. */
export type Node = { offset: number; size: number } & (
  | { kind: "scalar"; value: unknown; text: string }
  | { kind: "list"; items: Node[] }
  | { kind: "map"; entries: Map<string, Entry>; damaged: boolean }
  | { kind: "broken" }
);

export interface Entry {
  key: string;
  offset: number;
  node: Node;
}

/** Reads YAML with aliases and merge keys resolved. Maps keep the file's order, and any text is safe as a key. */
export function readTree(text: string, problems: Problems): Node {
  const { document, broken } = parseYaml(text, problems);
  return new TreeReader(problems, broken).read(document.contents, 0);
}

/** Stands for a map that the file leaves out, so that its defaults can be read. */
export function blankEntry(key: string): Entry {
  return { key, offset: 0, node: { kind: "scalar", value: null, text: "", offset: 0, size: 0 } };
}

export function isBlank(node: Node): boolean {
  return node.kind === "scalar" && node.value === null;
}

function isDeeperThan(node: Node, room: number): boolean {
  if (node.kind !== "list" && node.kind !== "map") return false;
  const members = node.kind === "list" ? node.items : [...node.entries.values()].map((entry) => entry.node);
  return room === 0 || members.some((member) => isDeeperThan(member, room - 1));
}

class TreeReader {
  readonly #anchors = new Map<string, Node>();
  /** Roughly the characters that the aliases so far would take if written out. */
  #expanded = 0;

  constructor(
    private readonly problems: Problems,
    private readonly brokenLines: Set<number>,
  ) {}

  read(source: ParsedNode | null, fallbackOffset: number): Node {
    if (source === null) return { kind: "scalar", value: null, text: "", offset: fallbackOffset, size: 1 };
    const offset = source.range[0];
    if (isAlias(source)) return this.#alias(source, offset);
    const node = this.#tagged(source, offset) ?? this.#value(source, offset);
    if (source.anchor) this.#anchors.set(source.anchor, node);
    return node;
  }

  #value(source: Exclude<ParsedNode, Alias.Parsed>, offset: number): Node {
    if (isMap(source)) return this.#map(source, offset);
    if (!isSeq(source)) return this.#scalar(source, offset);
    const items = source.items.map((item) => this.read(item, offset));
    return { kind: "list", items, offset, size: items.reduce((sum, item) => sum + item.size, 1) };
  }

  /** YAML takes the `!` of `scope: ! args.forced` for a tag, and would drop the negation without a word. */
  #tagged({ tag }: ParsedNode, offset: number): Node | undefined {
    if (!tag || /^tag:yaml\.org,2002:(str|int|float|bool|null|map|seq)$/.test(tag)) return undefined;
    this.problems.add(offset, { message: "YAML reads a value that starts with ! as a tag", fix: QUOTE_IT });
    return { kind: "broken", offset, size: 1 };
  }

  #scalar({ value, source: text }: Scalar.Parsed, offset: number): Node {
    if (this.#isBroken(offset)) return { kind: "broken", offset, size: 1 };
    if (text.includes("\0") || !text.isWellFormed()) {
      this.problems.add(offset, {
        message: "The text holds a NUL or half of a surrogate pair",
        fix: "Remove that character, or save the file as UTF-8.",
      });
      return { kind: "broken", offset, size: 1 };
    }
    return { kind: "scalar", value, text, offset, size: text.length + 1 };
  }

  #alias({ source: name }: Alias, offset: number): Node {
    const node = this.#anchors.get(name);
    if (!node) {
      const fix =
        this.problems.suggest(name, this.#anchors) ?? `If it is a tool pattern, quote it: ${quoted(`*${name}`)}.`;
      const message = `YAML reads ${quoted(`*${name}`)} as an alias, and no anchor above has that name`;
      if (!this.#isBroken(offset)) this.problems.add(offset, { message, fix });
      return { kind: "broken", offset, size: 1 };
    }
    this.#expanded += node.size;
    if (this.#expanded > MAX_BYTES) {
      this.problems.stop(offset, {
        message: "The aliases expand to more than 8 MiB",
        fix: "Use fewer aliases, or smaller ones.",
      });
    }
    if (isDeeperThan(node, MAX_NESTING)) {
      this.problems.stop(offset, {
        message: `The aliases are nested more than ${MAX_NESTING} levels deep`,
        fix: "Use fewer aliases inside one another.",
      });
    }
    return node;
  }

  #map(source: YAMLMap.Parsed, offset: number): Node {
    const entries = new Map<string, Entry>();
    let damaged = false;
    let size = 1;
    const own = new Set<string>();
    for (const pair of source.items) {
      const key = this.read(pair.key, offset);
      const node = this.read(pair.value, key.offset);
      size += key.size + node.size;
      if (key.kind !== "scalar") damaged = true;
      else if (own.has(key.text)) {
        this.problems.add(key.offset, {
          message: `The key ${quoted(key.text)} appears twice`,
          fix: "Remove or rename one of them.",
        });
      } else if (key.text === "<<" && (pair.key as Scalar).type === "PLAIN") {
        damaged = !this.#merge(node, entries) || damaged;
      } else {
        own.add(key.text);
        entries.set(key.text, { key: key.text, offset: key.offset, node });
      }
    }
    return { kind: "map", entries, damaged, offset, size };
  }

  #merge(node: Node, entries: Map<string, Entry>): boolean {
    for (const merged of node.kind === "list" ? node.items : [node]) {
      if (merged.kind !== "map") {
        if (merged.kind !== "broken")
          this.problems.add(merged.offset, {
            message: "<< merges maps only",
            fix: "Give it the alias of a map, as in <<: *defaults.",
          });
        return false;
      }
      for (const [key, entry] of merged.entries) if (!entries.has(key)) entries.set(key, entry);
    }
    return true;
  }

  #isBroken(offset: number): boolean {
    return this.brokenLines.size > 0 && this.brokenLines.has(this.problems.lineAt(offset));
  }
}
