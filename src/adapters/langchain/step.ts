import { AsyncLocalStorage } from "node:async_hooks";
import { inspect } from "node:util";
import { ensureConfig } from "@langchain/core/runnables";
import { interrupt, isGraphInterrupt, type LangGraphRunnableConfig } from "@langchain/langgraph";
import type { Decision } from "../../api/decisions.js";

const STEPS = new WeakMap<object, Step>();
/** The task whose gated tool is running. */
const WITHIN = new AsyncLocalStorage<object>();

/**
 * The gated calls of one task of a graph. A tool node runs them side by side and stops at the first interrupt, so they
 * pause together, once every call that has leave has finished.
 */
export class Step {
  private working = 0;
  private readonly holds: Decision[] = [];
  private readonly faults: string[] = [];
  private readonly waiting: (() => void)[] = [];
  private readonly made = new Map<string, number>();
  private resumed: { canPause: boolean; values: unknown[] } | undefined;

  /** Joins before its first await, so that no call can pause ahead of a sibling that has yet to start. */
  static async join<Result>(config: LangGraphRunnableConfig | undefined, work: (step: Step) => Promise<Result>) {
    // Where `interrupt` keeps a task's resume values. A task's id would not do: two resumes at once share it.
    const task: object = ensureConfig(config).configurable?.__pregel_scratchpad ?? {};
    if (WITHIN.getStore() === task) {
      // A call made by a gated tool cannot pause: that would wait for the tool, which waits for the call.
      const inner = new Step();
      inner.resumed = { canPause: false, values: [] };
      return work(inner);
    }
    const step = STEPS.get(task) ?? new Step();
    STEPS.set(task, step);
    step.working++;
    try {
      return await WITHIN.run(task, work, step);
    } finally {
      step.rest();
    }
  }

  /** The task's resume values, oldest first. They are read before the gate is asked, since one may be a rejection. */
  resumption(): { canPause: boolean; values: unknown[] } {
    const values: unknown[] = [];
    while (!this.resumed) {
      try {
        values.push(interrupt(null));
      } catch (error) {
        // Any other error means that there is no graph, or no checkpointer.
        this.resumed = { canPause: isGraphInterrupt(error), values };
      }
    }
    return this.resumed;
  }

  /** An id for a call that no model made. It is the same each time that the task runs from its start. */
  idFor(tool: string, input: unknown, config: LangGraphRunnableConfig): string {
    const call = inspect([tool, input], { depth: null, sorted: true });
    const before = this.made.get(call) ?? 0;
    this.made.set(call, before + 1);
    return `${config.configurable?.checkpoint_ns} ${before}`;
  }

  async pause(cause: Decision | string): Promise<never> {
    if (typeof cause === "string") this.faults.push(cause);
    else this.holds.push(cause);
    await new Promise<void>((resolve) => {
      this.waiting.push(resolve);
      this.rest();
    });
    this.working++;
    // It returns only while resume values are left, and none of them answers this pause.
    for (;;) interrupt({ holds: this.holds, ...(this.faults.length > 0 && { error: this.faults[0] }) });
  }

  private rest(): void {
    if (--this.working === 0) for (const wake of this.waiting.splice(0)) wake();
  }
}
