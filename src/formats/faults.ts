import { type Problem, RungsError } from "../api/errors.js";

const MAX_PROBLEMS = 10;
const MAX_FAULTY_ROWS = 100;

/** A fault in one value or row, with no full stop. Thrown from a reader's callback, it gains the file and the line. */
export function fault(message: string, fix: string): RungsError {
  return refusal([{ message, fix }]);
}

export function refusal(problems: readonly Problem[], cause?: unknown): RungsError {
  const message = problems.map(describe).join("\n");
  return new RungsError("invalid_input", message, cause === undefined ? { problems } : { problems, cause });
}

function describe({ file, line, message, fix }: Problem): string {
  const place = file === undefined ? "" : line === undefined ? `${file}: ` : `${file}:${line}: `;
  return fix === undefined ? `${place}${message}.` : `${place}${message}. ${fix}`;
}

/** Gathers the faults of a file's rows, so that one run shows several. Each is shown at its first line. */
export class RowFaults {
  private readonly problems: Problem[] = [];
  private rows = 0;

  constructor(private readonly file: string) {}

  /** Throws once there is enough to show, or if `error` is no fault of the row. */
  add(error: unknown, line: number): void {
    if (!(error instanceof RungsError) || error.problems.length === 0) throw error;
    for (const problem of error.problems) {
      if (this.problems.some((known) => known.message === problem.message)) continue;
      this.problems.push({ file: this.file, line, ...problem });
    }
    if (++this.rows >= MAX_FAULTY_ROWS || this.problems.length >= MAX_PROBLEMS) this.throwIfAny();
  }

  throwIfAny(): void {
    if (this.problems.length > 0) throw refusal(this.problems);
  }
}
