import { type Problem, RungsError } from "../api/errors.js";

const MAX_PROBLEMS = 10;
const MAX_FAULTY_ROWS = 100;
const MAX_QUOTED = 60;

/** A fault in one value or row. Thrown from a reader's callback, it is given the file and the line. */
export function fault(message: string, fix: string): RungsError {
  return refusal([{ message, fix }]);
}

export function refusal(problems: readonly Problem[], cause?: unknown): RungsError {
  const message = problems.map(describe).join("\n");
  return new RungsError("invalid_input", message, cause === undefined ? { problems } : { problems, cause });
}

function describe({ file, line, message, fix }: Problem): string {
  const place = file === undefined ? "" : line === undefined ? `${file}: ` : `${file}:${line}: `;
  return fix === undefined ? `${place}${message}` : `${place}${message} ${fix}`;
}

/** A file's text as it may appear in a message: short, and with nothing that a terminal would obey or hide. */
export function quoted(text: string): string {
  const short = text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}…` : text;
  return JSON.stringify(short).replace(/[\p{Cc}\p{Cf}]/gu, (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`);
}

/** Gathers the faults of a file's rows, so that one run shows several. Each is shown at its first line. */
export class RowFaults {
  private readonly problems: Problem[] = [];
  private rows = 0;

  constructor(private readonly file: string) {}

  /** Throws once there is enough to show, or if `error` is no fault of the row. */
  add(error: unknown, line: number): void {
    if (!(error instanceof RungsError) || error.code !== "invalid_input") throw error;
    for (const problem of error.problems.length > 0 ? error.problems : [{ message: error.message }]) {
      if (this.problems.some((known) => known.message === problem.message)) continue;
      this.problems.push({ file: this.file, line, ...problem });
    }
    if (++this.rows >= MAX_FAULTY_ROWS || this.problems.length >= MAX_PROBLEMS) this.throwIfAny();
  }

  throwIfAny(): void {
    if (this.problems.length > 0) throw refusal(this.problems);
  }
}
