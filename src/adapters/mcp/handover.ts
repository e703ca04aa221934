import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { messageOf } from "../../api/errors.js";
import type { Log } from "./upstream.js";

export interface OpenRun {
  run: string;
  /** Each hold's id, and when it expires. */
  holds: [string, number][];
}

/**
 * Lets a restarted proxy carry on a run that has calls waiting. Each process keeps a note under its own id, and only
 * the note of one that has ended can be taken. A note gives no leave: the gate decides every call.
 */
export class Handover {
  readonly #folder = join(process.env.XDG_STATE_HOME || join(homedir(), ".local", "state"), "rungs", "mcp");
  readonly #prefix: string;
  readonly #own: string;
  readonly #log: Log;

  /** `setUp` is all that two processes must have in common. */
  constructor(setUp: unknown, log: Log) {
    this.#prefix = `${createHash("sha256").update(JSON.stringify(setUp)).digest("hex").slice(0, 32)}-`;
    this.#own = join(this.#folder, `${this.#prefix}${process.pid}`);
    this.#log = log;
  }

  take(now: number): OpenRun | null {
    for (const name of attempt(() => readdirSync(this.#folder)) ?? []) {
      if (!name.startsWith(this.#prefix) || isAnothers(Number(name.slice(this.#prefix.length)))) continue;
      const left = attempt(() => {
        // Of two processes that start together, only one can rename it.
        renameSync(join(this.#folder, name), this.#own);
        const { run, holds }: OpenRun = JSON.parse(readFileSync(this.#own, "utf8"));
        return { run: String(run), holds: holds.filter(([, expires]) => expires > now) };
      });
      if (left && left.holds.length > 0) return left;
      this.leave(null);
    }
    return null;
  }

  leave(open: OpenRun | null): void {
    try {
      if (open === null) rmSync(this.#own, { force: true });
      else {
        mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
        writeFileSync(this.#own, JSON.stringify(open));
      }
    } catch (error) {
      this.#log(`Held calls will not be found again after a restart. ${messageOf(error)}`);
    }
  }
}

function isAnothers(pid: number): boolean {
  return pid !== process.pid && attempt(() => process.kill(pid, 0)) === true;
}

/** With no note to read, the session simply starts a run of its own. */
function attempt<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
