import { writeFile } from "node:fs/promises";
import { messageOf } from "../api/errors.js";
import type { BoardReport } from "../features/board/report.js";
import type { Transcripts } from "../features/board/transcripts.js";
import { usageError } from "./failure.js";

export async function writeReports(
  { html, markdown }: { html?: string; markdown?: string },
  board: BoardReport,
  transcripts: Transcripts,
): Promise<void> {
  if (html !== undefined) {
    const { boardPage } = await import("../features/board/html/page.js");
    await save(html, boardPage(board, transcripts));
  }
  if (markdown !== undefined) {
    const { boardMarkdown } = await import("../features/board/markdown.js");
    await save(markdown, boardMarkdown(board));
  }
}

async function save(file: string, text: string): Promise<void> {
  try {
    await writeFile(file, text);
  } catch (error) {
    throw usageError(`Cannot write ${file}: ${messageOf(error)}`);
  }
}
