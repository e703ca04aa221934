import { usesColour } from "./print.js";
import { render } from "./text.js";
import { progressBar } from "./words.js";

const REDRAW_MS = 100;
const CLEAR_LINE = "\r\x1b[K";

/** Shows the progress of long work on standard error, if a person is watching. Quick work shows nothing. */
export async function withProgress<Result>(
  label: string,
  work: (onProgress: (done: number, total: number) => void) => Promise<Result>,
): Promise<Result> {
  const watched = process.stderr.isTTY && process.env.TERM !== "dumb";
  const startedAt = performance.now();
  let drawnAt = startedAt;
  try {
    return await work((done, total) => {
      if (!watched || total <= 0 || performance.now() - drawnAt < REDRAW_MS) return;
      drawnAt = performance.now();
      const line = [`${label} `, progressBar(Math.min(1, done / total), 20)];
      process.stderr.write(CLEAR_LINE + render(line, usesColour(process.stderr)));
    });
  } finally {
    if (drawnAt !== startedAt) process.stderr.write(CLEAR_LINE);
  }
}
