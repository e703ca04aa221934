import { showUnseen } from "../api/unseen.js";
import { count, number } from "../policy/wording.js";
import { clipped } from "./clipped.js";

/** Enough for the line that says what was left out. */
export const NOTICE_BYTES = 200;

/**
 * GitHub finds mentions and references after it has undone backslashes and entities, so only a code span keeps text
 * as text. Parsers disagree on a backslash before a pipe in a table, so that one is spelled out.
 */
export function code(text: string, most = 80): string {
  const seen = showUnseen(clipped(text, most)).replaceAll("\\|", "\\u005c|");
  const longest = Math.max(0, ...(seen.match(/`+/g) ?? []).map((run) => run.length));
  const [fence, space] = ["`".repeat(longest + 1), longest > 0 ? " " : ""];
  return seen.trim() === "" ? "(blank)" : `${fence}${space}${seen}${space}${fence}`;
}

/** A sentence that may quote a file. It goes without a code span only if it is all plain words. */
export function sentence(text: string): string {
  const plain =
    /^[a-z]/i.test(text) && text.split(" ").every((word) => /^\(?([a-z']+|(pass\^)?[\d.,]+%?)\)?[.,:;]?$/i.test(word));
  return plain ? clipped(text, 300) : code(text, 300);
}

/** Lines under a heading that stays, of which the last may be left out. */
export interface Block {
  head: string[];
  lines: string[];
  noun: string;
}

export function table(columns: string[], rows: string[][], noun: string): Block {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return { head: [line(columns), line(columns.map(() => "---"))], lines: rows.map(line), noun };
}

export function bullets(items: string[], noun: string): Block {
  return { head: [], lines: items.map((item) => `- ${item}`), noun };
}

export function fitted({ head, lines, noun }: Block, bytes: number): string {
  let room = bytes - NOTICE_BYTES - Buffer.byteLength(head.join("\n"));
  const over = lines.findIndex((line) => {
    room -= Buffer.byteLength(line) + 1;
    return room < 0;
  });
  if (over === -1) return [...head, ...lines].join("\n");
  const notice = `Left out: ${number(lines.length - over)} of ${count(lines.length, noun)}. \`--json\` has them all.`;
  return [...head, ...lines.slice(0, over), "", notice].join("\n");
}
