import { fault } from "../../formats/faults.js";
import { foldName } from "../../formats/names.js";
import { alternatives, didYouMean, quoted } from "../../policy/wording.js";

const MAX_LISTED = 10;

/** Finds a policy's agents, or one agent's actions, by the names that a file gives them. */
export class Roster<Entry> {
  readonly #kind: "agent" | "action";
  readonly #owner: string;
  readonly #names: string[];
  /** Also learns each other spelling that has matched. */
  readonly #entries: Map<string, Entry>;

  constructor(kind: "agent" | "action", owner: string, entries: [name: string, entry: Entry][]) {
    this.#kind = kind;
    this.#owner = owner;
    this.#entries = new Map(entries);
    this.#names = [...this.#entries.keys()];
  }

  find(name: string): Entry {
    return this.#entries.get(name) ?? this.#findLoosely(name);
  }

  #findLoosely(name: string): Entry {
    const kind = this.#kind;
    if (name === "") throw fault(`The row names no ${kind}`, "Fill it in, or remove the row.");
    const alike = this.#names.filter((known) => foldName(known) === foldName(name));
    if (alike.length > 1) {
      const message = `The ${kind} ${quoted(name)} could be ${alternatives(alike.map(quoted))}`;
      throw fault(message, "Spell it as the policy does.");
    }
    if (alike[0] === undefined) throw fault(`${this.#owner} has no ${kind} ${quoted(name)}`, this.#advice(name));
    const entry = this.find(alike[0]);
    this.#entries.set(name, entry);
    return entry;
  }

  #advice(name: string): string {
    const guess = didYouMean(name, this.#names);
    if (guess !== undefined) return guess;
    const listed = this.#names.slice(0, MAX_LISTED).map(quoted);
    if (this.#names.length > MAX_LISTED) listed.push("…");
    return `Add it to the policy, which has ${listed.join(", ") || "none"}.`;
  }
}
