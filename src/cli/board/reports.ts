import { resolve } from "node:path";
import type { BoardReport } from "../../features/board/report.js";
import type { TranscriptShelf } from "../../features/board/transcripts.js";
import type { Policy } from "../../policy/policy.js";
import { usageError } from "../failure.js";
import { saveFile } from "../save-file.js";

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
    const { boardPage } = await import("../../features/board/html/page.js");
    await saveFile(html, boardPage(board, shelf, policy));
  }
  if (markdown !== undefined) {
    const { boardMarkdown } = await import("../../features/board/markdown/comment.js");
    await saveFile(markdown, boardMarkdown(board));
  }
}
