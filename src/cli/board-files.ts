import { writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { messageOf } from "../api/errors.js";
import type { BoardReport } from "../features/board/report.js";
import type { TranscriptShelf } from "../features/board/transcripts.js";
import type { Policy } from "../policy/policy.js";
import { usageError } from "./failure.js";

export async function writeReports(
  { html, markdown }: { html?: string; markdown?: string },
  board: BoardReport,
  shelf: TranscriptShelf,
  policy: Policy | null,
): Promise<void> {
  if (html && markdown && resolve(html) === resolve(markdown)) {
    throw usageError(`--html and --markdown both name ${html}. Give each a file of its own.`);
  }
  if (html !== undefined) {
    const { boardPage } = await import("../features/board/html/page.js");
    await save(html, boardPage(board, shelf, policy));
  }
  if (markdown !== undefined) {
    const { boardMarkdown } = await import("../features/board/markdown/comment.js");
    await save(markdown, boardMarkdown(board));
  }
}

export async function save(file: string, text: string): Promise<void> {
  try {
    await writeFile(file, text);
  } catch (error) {
    throw usageError(`Cannot write ${file}: ${messageOf(error)}`);
  }
}
