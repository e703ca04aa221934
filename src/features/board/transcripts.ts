import type { TraceStep } from "../../api/board-records.js";
import type { Step } from "../../formats/results/trial.js";
import { copyOf } from "../../formats/results/values.js";
import { maskedJson, Redaction } from "../../gate/redaction.js";
import { candidateActions } from "../../policy/match.js";
import type { AgentPolicy } from "../../policy/policy.js";

/** By a trial's `index`. A trial is absent if it has no steps, was not needed, or came after the room ran out. */
export type Transcripts = ReadonlyMap<number, TraceStep[]>;

const MAX_TEXT = 8_000;
/** Each kind has room of its own, so that early passes cannot crowd out a late failure, nor failures an ungated call. */
const ROOM = { passed: 10_000_000, failed: 12_000_000, ungated: 4_000_000 };

/** Keeps what a report can show, so that memory does not grow with the file. */
export class TranscriptShelf {
  readonly kept = new Map<number, TraceStep[]>();
  /** Trials that there was no room for. */
  dropped = 0;
  /** One system prompt serves thousands of trials. */
  readonly #texts = new Map<string, string>();
  readonly #room = { ...ROOM };
  #characters = 0;

  add(index: number, steps: Step[], kind: keyof typeof ROOM, agent: AgentPolicy | null): void {
    if (steps.length === 0) return;
    const before = this.#characters;
    if (this.#room[kind] <= 0) this.dropped++;
    else
      this.kept.set(
        index,
        steps.map((step) => this.#show(agent ? redacted(step, agent) : step)),
      );
    this.#room[kind] -= this.#characters - before;
  }

  #show(step: Step): TraceStep {
    this.#characters += 100;
    if (step.kind === "message") return { kind: "message", role: step.role, text: this.#keep(step.text) };
    const { tool, args, output, ran, approval } = step;
    return {
      kind: "call",
      tool,
      text: args === null ? "(arguments not recorded)" : this.#keep(JSON.stringify(args)),
      output: output === null ? null : this.#keep(output),
      ran,
      approval: approval && `${approval.approved ? "approved" : "rejected"}${approval.by ? ` by ${approval.by}` : ""}`,
    };
  }

  #keep(whole: string): string {
    const more = whole.length - MAX_TEXT;
    const text = more > 0 ? `${whole.slice(0, MAX_TEXT)} [and ${more} more characters, in the file]` : whole;
    const known = this.#texts.get(text);
    if (known !== undefined) return known;
    const copy = copyOf(text);
    this.#texts.set(copy, copy);
    this.#characters += copy.length;
    return copy;
  }
}

function redacted(step: Step, agent: AgentPolicy): Step {
  if (step.kind !== "call") return step;
  const fields = candidateActions(agent, step.tool).flatMap(({ redact }) => redact);
  if (fields.length === 0) return step;
  const args = step.args && new Redaction(fields).maskObject(step.args);
  return { ...step, args, output: step.output && maskedJson(step.output, fields) };
}
