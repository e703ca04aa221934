import { existsSync, rmSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import type { Json } from "../../api/common.js";
import type { AnswerInput, ResultInput } from "../../api/decisions.js";
import { digestOf } from "./digest.js";
import { dropOldFiles, isMissing, namesIn, readJson, stateFolder, untouched, writePrivately } from "./files.js";
import type { Setting } from "./setting.js";

/** A call that the host was told to run or to ask about, whose end it has not yet told. */
export interface OpenCall {
  decision: string;
  prompted: boolean;
  since: number;
  turn?: string;
  subagent?: string;
  /** The host's name for it. */
  id?: string;
  /** The names of the input's fields, and the digests by which the call is known as asked and as edited. */
  fields: string[];
  digests: string[];
}

/** What the host said of a call's end. */
export interface Heard {
  answer?: AnswerInput;
  status: ResultInput["status"];
}

/** A hold that was answered with a denial, and that the same call must reach when it is made again. */
export interface Parked {
  run?: string;
  key: string;
  description?: Json;
  /** The turn in which the model was told that it was rejected. */
  refused_in?: string;
}

/** Small files, one for each thing, since the hooks of parallel calls run at once. They hold no arguments or output. */
export class Shelf<Item> {
  readonly #folder: string;
  readonly #prefix: string;

  constructor(folder: string, kind: string) {
    this.#folder = folder;
    this.#prefix = `${kind}-`;
  }

  get(name: string): Item | undefined {
    return readJson(this.#pathOf(name)) as Item | undefined;
  }

  put(name: string, item: Item): void {
    writePrivately(this.#pathOf(name), JSON.stringify(item));
  }

  /** True for the one process that took it away. */
  drop(name: string): boolean {
    try {
      unlinkSync(this.#pathOf(name));
      return true;
    } catch (error) {
      if (isMissing(error)) return false;
      throw error;
    }
  }

  all(): Item[] {
    return namesIn(this.#folder)
      .filter((name) => name.startsWith(this.#prefix) && name.endsWith(".json"))
      .flatMap((name) => (readJson(join(this.#folder, name)) as Item | undefined) ?? []);
  }

  #pathOf(name: string): string {
    return join(this.#folder, `${this.#prefix}${digestOf(name)}.json`);
  }
}

export class SessionMemory {
  readonly #folder: string;
  readonly calls: Shelf<OpenCall>;
  /** Calls whose end the host has told, and the ledger does not have yet. */
  readonly ended: Shelf<OpenCall & { heard: Heard }>;
  readonly runs: Shelf<{ run: string; turn?: string }>;
  /** `current`, for a host that does not name its turns, and `cleared`, before which nothing is left open. */
  readonly turns: Shelf<string>;

  constructor(folder: string) {
    this.#folder = folder;
    this.calls = new Shelf(folder, "call");
    this.ended = new Shelf(folder, "ended");
    this.runs = new Shelf(folder, "run");
    this.turns = new Shelf(folder, "turn");
  }

  get isNew(): boolean {
    return !existsSync(this.#folder);
  }

  forget(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }
}

/** Under the default `expires`, so that a dead session's prompts can still be answered. */
const ABANDONED_MS = 12 * 3_600_000;

/** What the hook remembers for one agent of one ledger. */
export class Memory {
  readonly #sessions: string;
  readonly #parked: string;
  readonly parked: Shelf<Parked>;

  constructor({ host, options, place }: Setting) {
    const folder = join(stateFolder(), "hooks", digestOf([host.name, options.agent, place]));
    this.#sessions = join(folder, "sessions");
    this.#parked = join(folder, "parked");
    this.parked = new Shelf(this.#parked, "hold");
  }

  session(id: string): SessionMemory {
    return new SessionMemory(join(this.#sessions, digestOf(id)));
  }

  /** Sessions whose host went away without saying so. */
  abandoned(): SessionMemory[] {
    return untouched(this.#sessions, ABANDONED_MS).map((folder) => new SessionMemory(folder));
  }

  /** Needs no ledger, where all of this has long expired. */
  dropOld(): void {
    for (const folder of [this.#parked, this.#sessions]) dropOldFiles(folder);
  }
}
