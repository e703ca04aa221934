import { readFile, stat } from "node:fs/promises";
import type { Problem, RungsError } from "../../api/errors.js";
import { paragraphs } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { count } from "../terminal/words.js";
import { widthOf, wrap } from "../terminal/wrap.js";

const LONGEST_SOURCE_LINE = 300;
const LARGEST_SOURCE = 8 * 1024 * 1024;

export async function errorView({ code, message, problems }: RungsError): Promise<Text[]> {
  const file = problems[0]?.file;
  if (problems.length === 0) {
    const line = [toned("red", "error:"), " ", message];
    // In a log it stays on one line, so that it can be searched for whole.
    return process.stderr.isTTY ? wrap(line) : [line];
  }
  // Only a policy is read again: a history may be gigabytes long.
  const source = code === "invalid_policy" && file !== undefined ? await sourceLines(file) : [];
  return paragraphs(
    ...problems.map((problem) =>
      problemView(problem, problem.line === undefined ? undefined : source[problem.line - 1]),
    ),
    problems.length > 1 ? [`${count(problems.length, "problem")} found.`] : [],
  );
}

async function sourceLines(file: string): Promise<string[]> {
  // A pipe cannot be read again, and a file that was refused for its size must not be.
  const found = await stat(file).catch(() => null);
  if (!found?.isFile() || found.size > LARGEST_SOURCE) return [];
  const text = await readFile(file, "utf8").catch(() => "");
  return text.replace(/^\ufeff/, "").split(/\r\n?|\n/);
}

function problemView({ message, file, line, column, fix }: Problem, source: string | undefined): Text[] {
  const place = [file, line, column].filter((part) => part !== undefined).join(":");
  const lines: Text[] = [[place === "" ? "" : toned("bold", `${place}: `), toned("red", "error:"), " ", message]];
  if (source && source.length <= LONGEST_SOURCE_LINE) {
    const margin = `  ${line} | `;
    lines.push([toned("dim", margin), source]);
    if (column !== undefined) {
      const before = " ".repeat(widthOf(source.slice(0, column - 1)));
      lines.push([toned("dim", "| ".padStart(margin.length)), before, toned("red", "^")]);
    }
  }
  if (fix !== undefined) lines.push(["  ", toned("cyan", "fix:"), " ", fix]);
  return lines;
}
