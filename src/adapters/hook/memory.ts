import { readdirSync, rmSync, statSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import type { Json, Mode } from "../../api/common.js";
import type { AnswerInput, ResultInput } from "../../api/decisions.js";
import { digestOf } from "./digest.js";
import { readJson, stateFolder, writePrivately } from "./files.js";
import type { Setting } from "./setting.js";

/** A call that the host was told to run or to ask about, whose end is not yet in the ledger. */
export interface OpenCall {
  decision: string;
  prompted: boolean;
  irreversible: boolean;
  since: number;
  turn?: string;
  subagent?: string;
  /** The host's name for it. */
  id?: string;
  /** The names of the input's fields, and the digests by which the call is known as asked and as edited. */
  fields: string[];
  digests: string[];
  /** What the host said of its end. */
  heard?: { answer?: AnswerInput; status: ResultInput["status"] };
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

  drop(name: string): void {
    try {
      unlinkSync(this.#pathOf(name));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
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
  readonly runs: Shelf<{ run: string; turn?: string }>;
  /** `current`, for a host that does not name its turns, and `cleared`, before which nothing is left open. */
  readonly turns: Shelf<string>;

  constructor(folder: string) {
    this.#folder = folder;
    this.calls = new Shelf(folder, "call");
    this.runs = new Shelf(folder, "run");
    this.turns = new Shelf(folder, "turn");
  }

  forget(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }
}

/** Under the default `expires`, so that a dead session's prompts can still be answered. */
const ABANDONED_MS = 12 * 3_600_000;
const PARKED_MS = 30 * 24 * 3_600_000;

/** What the hook remembers for one agent of one ledger. */
export class Memory {
  readonly #sessions: string;
  readonly #parked: string;
  readonly #modes: Shelf<Mode>;
  readonly parked: Shelf<Parked>;

  constructor({ host, options, place }: Setting) {
    const folder = join(stateFolder(), "hooks", digestOf([host.name, options.agent, place]));
    this.#sessions = join(folder, "sessions");
    this.#parked = join(folder, "parked");
    this.parked = new Shelf(this.#parked, "hold");
    this.#modes = new Shelf(folder, "mode");
  }

  /** As of the latest decision, since an agent may not read its policy. */
  get mode(): Mode {
    return this.#modes.get("latest") ?? "enforce";
  }

  noteMode(mode: Mode): void {
    if (mode !== this.mode) this.#modes.put("latest", mode);
  }

  session(id: string): SessionMemory {
    return new SessionMemory(join(this.#sessions, digestOf(id)));
  }

  /** Sessions whose host went away without saying so. */
  abandoned(): SessionMemory[] {
    return untouched(this.#sessions, ABANDONED_MS).map((folder) => new SessionMemory(folder));
  }

  dropOldHolds(): void {
    for (const path of untouched(this.#parked, PARKED_MS)) rmSync(path, { force: true });
  }
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return [];
    throw error;
  }
}

function untouched(folder: string, ms: number): string[] {
  return namesIn(folder)
    .map((name) => join(folder, name))
    .filter((path) => (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) < Date.now() - ms);
}
