import { randomUUID } from "node:crypto";
import type { Decision, Rule } from "../../api/decisions.js";
import type { Handover } from "./handover.js";

/** As long as the gate takes to end a run by itself. */
const IDLE_MS = 3_600_000;
const NARROWING: readonly Rule[] = ["run_lowered", "ratchet", "limit"];

/** The run of the calls in one session that name none of their own. */
export class SessionRun {
  readonly #handover: Handover | undefined;
  readonly #now: () => number;
  /** When each hold that the client has yet to hear the answer to expires. */
  #holds = new Map<string, number>();
  #name: string | null = null;
  #lastUsed = 0;
  #narrowed = false;

  constructor(handover?: Handover, now = Date.now) {
    this.#handover = handover;
    this.#now = now;
  }

  /** Chosen at the first call, so that a process which a client starts only to probe takes over nothing. */
  use(): string {
    const idle = this.#now() - this.#lastUsed >= IDLE_MS;
    this.#lastUsed = this.#now();
    if (this.#name === null) {
      const left = this.#handover?.take(this.#now());
      this.#name = left?.run ?? newName();
      this.#holds = new Map(left?.holds);
      if (left) this.#save();
    } else if (idle && !this.#waiting()) {
      this.#name = newName();
      this.#narrowed = false;
    }
    return this.#name;
  }

  note({ id, run, verdict, rule, expires_at }: Decision): void {
    if (run !== this.#name) return;
    const before = [this.#holds.size, this.#narrowed].join();
    this.#narrowed ||= NARROWING.includes(rule);
    if (verdict === "hold" && expires_at !== null) this.#holds.set(id, Date.parse(expires_at));
    else this.#holds.delete(id);
    if (before !== [this.#holds.size, this.#narrowed].join()) this.#save();
  }

  /** The run to end with the session. One that has a call waiting stays open. */
  finished(): string | null {
    return this.#waiting() ? null : this.#name;
  }

  #waiting(): boolean {
    for (const [id, expires] of this.#holds) if (expires <= this.#now()) this.#holds.delete(id);
    return this.#holds.size > 0;
  }

  /** A narrowed run always has holds, so handing it on would narrow every later session too. */
  #save(): void {
    const worthKeeping = this.#waiting() && !this.#narrowed;
    this.#handover?.leave(worthKeeping && this.#name !== null ? { run: this.#name, holds: [...this.#holds] } : null);
  }
}

function newName(): string {
  return `mcp-${randomUUID()}`;
}
