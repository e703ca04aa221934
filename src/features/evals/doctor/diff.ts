import { MASK } from "../../../api/mask.js";
import { type Context, fileHeading } from "./context.js";

/** An issue can show this much whole. */
const MAX_CHARACTERS = 6000;
const HUNK = /^@@ -\d+(?:,\d+)? \+\d+(?:,\d+)? @@.*\n/m;

/** Whether it is a unified diff that changes only files that the model was shown, at lines that they really have. */
export function fitsContext(diff: string, context: Context): boolean {
  // One with a mask in it would fail to apply, or would write the mask into the file.
  if (diff.length > MAX_CHARACTERS || diff.includes(MASK)) return false;
  const bare = diff.replace(/^(?:diff --git |index ).*\n/gm, "");
  const [before, ...parts] = bare.split(/^--- a\/(.+)\n\+\+\+ b\/\1\n/m);
  if (before !== "" || parts.length === 0) return false;
  return parts.every((path, at) => at % 2 === 1 || fitsFile(parts[at + 1] ?? "", context[fileHeading(path)]));
}

function fitsFile(change: string, text: string | undefined): boolean {
  const [before, ...hunks] = change.split(HUNK);
  if (text === undefined || before !== "" || hunks.length === 0) return false;
  return hunks.every((hunk) => {
    const lines = hunk.replace(/\n$/, "").split("\n");
    const old = lines.filter((line) => !/^[+\\]/.test(line)).map((line) => line.slice(1));
    const wellFormed = lines.every((line) => /^([ +\\-]|$)/.test(line) && !line.startsWith("+++ "));
    return wellFormed && `\n${text}\n`.includes(`\n${old.join("\n")}\n`);
  });
}
