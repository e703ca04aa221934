import { type ChildProcess, fork } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Answer, Request } from "./worker.js";

/** Node never frees a module, so a worker is replaced after this many copies of the bundle. */
const MOST_COPIES = 40;
const START_LIMIT_MS = 300_000;

export type Outcome = Answer & { timedOut?: true };

/** A warm worker, replaced when it hangs or dies. */
export class Runner {
  #child: ChildProcess | undefined;
  #copies = new Set<number | undefined>();

  constructor(
    readonly args: string[],
    readonly scratch: string,
  ) {}

  /** The tests, and the mutants that are reached while their modules load. */
  async start(): Promise<Answer> {
    this.stop();
    this.#child = fork(new URL("worker.ts", import.meta.url), this.args, {
      execArgv: [
        "--experimental-strip-types",
        "--no-warnings",
        "--min-semi-space-size=32",
        "--max-old-space-size=2048",
      ],
      env: { PATH: process.env.PATH, TMPDIR: this.scratch, RUNGS_TEST_SCRATCH: this.scratch },
    });
    const answer = await ask(this.#child, {}, START_LIMIT_MS);
    if (answer.failure) throw new Error(`The tests do not load: ${answer.failure}`);
    return answer;
  }

  async run(request: Request, limitMs: number): Promise<Outcome> {
    if (!this.#child?.connected || this.#copies.size > MOST_COPIES) await this.start();
    if (request.reload) this.#copies.add(request.mutant);
    const outcome = await ask(this.#child as ChildProcess, request, limitMs);
    if (outcome.timedOut) this.stop();
    return outcome;
  }

  stop(): void {
    this.#child?.kill("SIGKILL");
    this.#child = undefined;
    this.#copies.clear();
  }
}

/** A clock that stands still while the process waits for a core, so that a busy machine causes no time-out. */
function ownTime({ pid }: ChildProcess): number {
  const [, queuedNs] = readFileSync(`/proc/${pid}/schedstat`, "utf8").split(" ");
  return performance.now() - Number(queuedNs) / 1e6;
}

function ask(child: ChildProcess, request: Request, limitMs: number): Promise<Outcome> {
  return new Promise((resolve) => {
    const start = ownTime(child);
    const watch = setInterval(() => {
      if (ownTime(child) - start > limitMs) finish({ failure: "Timed out", timedOut: true, reached: [], ms: limitMs });
    }, 500);
    const died = () => finish({ failure: "The process died", reached: [], ms: 0 });
    function finish(outcome: Outcome): void {
      clearInterval(watch);
      child.off("message", finish).off("exit", died);
      resolve(outcome);
    }
    child.on("message", finish).on("exit", died).send(request);
  });
}
