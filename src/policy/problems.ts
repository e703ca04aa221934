import { LineCounter } from "yaml";
import { type Problem, RungsError } from "../api/errors.js";
import { didYouMean, type Fault, printable } from "./wording.js";

export const MAX_PROBLEMS = 1000;
const MAX_COMPARISONS = 500_000;

/** Gathers the faults of one file, so that they are all reported at once. */
export class Problems {
  readonly lines = new LineCounter();
  /** Keyed, because an alias brings the same fault back at each use. */
  readonly #found = new Map<string, Fault & { offset: number }>();
  #comparisons = 0;

  constructor(private readonly file: string) {
    this.lines.addNewLine(0);
  }

  add(offset: number, fault: Fault): void {
    this.#found.set(`${offset} ${fault.message}`, { ...fault, offset });
    if (this.#found.size >= MAX_PROBLEMS) throw this.#error("\nReading stopped after 1,000 problems.");
  }

  /** For a fault past which nothing more can be read. */
  stop(offset: number, fault: Fault): never {
    this.add(offset, fault);
    throw this.#error();
  }

  throwIfAny(): void {
    if (this.#found.size > 0) throw this.#error();
  }

  /** A did-you-mean among the file's own names. Rationed, as many faults among many names would be quadratic. */
  suggest(word: string, names: ReadonlySet<string> | ReadonlyMap<string, unknown>): string | undefined {
    this.#comparisons += names.size;
    return this.#comparisons > MAX_COMPARISONS ? undefined : didYouMean(word, names.keys());
  }

  lineAt(offset: number): number {
    return this.lines.linePos(offset).line;
  }

  #error(note = ""): RungsError {
    const problems: Problem[] = [...this.#found.values()]
      .sort((left, right) => left.offset - right.offset)
      .map(({ offset, ...fault }) => {
        const { line, col } = this.lines.linePos(offset);
        return { file: this.file, line, column: col, ...fault };
      });
    const lines = problems.map(({ file, line, column, message, fix }) =>
      printable(`${file}:${line}:${column}: ${message}.${fix ? ` ${fix}` : ""}`),
    );
    return new RungsError("invalid_policy", lines.join("\n") + note, { problems });
  }
}
