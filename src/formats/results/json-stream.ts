import { type ParsedTokenInfo, Tokenizer, TokenParser, TokenType } from "@streamparser/json";
import { RungsError } from "../../api/errors.js";
import { printable, shortened } from "../../policy/wording.js";
import { refusal } from "../faults.js";
import { MAX_DEPTH, MAX_TRIAL_BYTES } from "./limits.js";
import { PythonNumbers } from "./python-numbers.js";
import { type Place, TOO_DEEP, tooLarge, unreadable } from "./refusals.js";
import { type Bytes, bytesOf, type Source } from "./source.js";

export type Path = readonly (string | number)[];

export interface Found {
  file: string;
  path: Path;
  value: unknown;
}

/** Streams the values at `selectors`, such as `results.*`, and keeps nothing else. Documents may follow each other. */
export async function* jsonValues(file: string, bytes: Bytes, selectors: string[]): AsyncGenerator<Found> {
  const scanner = new JsonScanner(file, selectors);
  for await (const chunk of bytes) yield* scanner.write(chunk);
  yield* scanner.end();
}

/** The values of some keys of the top object, wherever they stand. Reads only until it has them all. */
export async function topValues(source: Source, keys: string[]): Promise<Found> {
  const { file } = source;
  const value: Record<string, unknown> = {};
  for await (const found of jsonValues(file, bytesOf(source), keys)) {
    value[String(found.path[0])] = found.value;
    if (keys.every((key) => key in value)) break;
  }
  return { file, path: [], value };
}

/** Such as `simulations[3].reward`. */
export function pathText(path: readonly PropertyKey[]): string {
  const steps = path.map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`));
  return printable(shortened(steps.join("").replace(/^\./, ""), 100));
}

/** Stands between the library's tokenizer and its parser, to know the place and to enforce the limits. */
export class JsonScanner {
  private readonly numbers = new PythonNumbers();
  private readonly tokenizer = new Tokenizer();
  private readonly parser: TokenParser;
  private readonly selectors: string[][];
  private readonly found: Found[] = [];
  private readonly path: (string | number)[] = [];
  /** The depth of the selected value that is being built, and where it began. */
  private building: { depth: number; offset: number } | null = null;
  private last: ParsedTokenInfo | null = null;
  private chunk: Buffer = Buffer.alloc(0);
  private before = { bytes: 0, lines: 0 };

  constructor(
    private readonly file: string,
    selectors: string[],
    private readonly onKey?: (path: Path) => void,
  ) {
    this.selectors = selectors.map((selector) => (selector === "" ? [] : selector.split(".")));
    const paths = this.selectors.map((keys) => ["$", ...keys].join("."));
    this.parser = new TokenParser({ paths, keepStack: false, separator: "" });
    this.parser.onValue = ({ value }) => {
      this.found.push({ file, path: [...this.path], value });
    };
    this.tokenizer.onToken = (token) => this.take(token);
  }

  write(bytes: Buffer): Found[] {
    const chunk = this.numbers.asJson(bytes);
    this.before = { bytes: this.read(), lines: this.before.lines + newlines(this.chunk) };
    this.chunk = chunk;
    try {
      this.tokenizer.write(chunk);
    } catch (error) {
      if (error instanceof RungsError) throw error;
      const what = error instanceof TypeError ? "The text is not UTF-8" : "The JSON is damaged";
      throw unreadable(this.place(), `${what} after byte ${this.last?.offset ?? 0}${this.within()}`, error);
    }
    this.checkSize(this.read());
    return this.found.splice(0);
  }

  end(): Found[] {
    try {
      this.tokenizer.end();
      this.parser.end();
    } catch (error) {
      throw unreadable(this.place(), `The JSON is cut short at byte ${this.read()}${this.within()}`, error);
    }
    return this.found.splice(0);
  }

  private take(info: ParsedTokenInfo): void {
    const { path, last } = this;
    const { token, offset } = info;
    this.last = info;
    if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) {
      if (path.length >= MAX_DEPTH) throw refusal([{ ...this.place(), ...TOO_DEEP }]);
      if (this.building === null && this.isSelected()) this.building = { depth: path.length, offset };
      path.push(token === TokenType.LEFT_BRACKET ? 0 : "");
    } else if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) {
      path.pop();
      if (this.building?.depth === path.length) {
        this.checkSize(offset + 1);
        this.building = null;
      }
    } else if (token === TokenType.COLON && path.length > 0) {
      path[path.length - 1] = String(last?.value);
      this.onKey?.(path);
    } else if (token === TokenType.COMMA) {
      const index = path[path.length - 1];
      if (typeof index === "number") path[path.length - 1] = index + 1;
    }
    this.parser.write(info);
  }

  private isSelected(): boolean {
    const { path } = this;
    return this.selectors.some(
      (keys) => keys.length === path.length && keys.every((key, depth) => key === "*" || key === path[depth]),
    );
  }

  private checkSize(offset: number): void {
    if (offset - (this.building?.offset ?? this.last?.offset ?? 0) <= MAX_TRIAL_BYTES) return;
    const path = pathText(this.path.slice(0, this.building?.depth));
    throw tooLarge(this.place(), path === "" ? "The value" : `The value at ${path}`);
  }

  private read(): number {
    return this.before.bytes + this.chunk.length;
  }

  private place(): Place {
    const passed = this.chunk.subarray(0, Math.max(0, (this.last?.offset ?? 0) - this.before.bytes));
    return { file: this.file, line: this.before.lines + newlines(passed) + 1 };
  }

  private within(): string {
    const path = pathText(this.path.filter((key) => key !== ""));
    return path === "" ? "" : `, in ${path}`;
  }
}

function newlines(bytes: Buffer): number {
  let count = 0;
  for (let at = bytes.indexOf(10); at !== -1; at = bytes.indexOf(10, at + 1)) count++;
  return count;
}
