/** Text that any store takes: well formed, with no NUL, and at most `length` long. */
export function clip(text: string, length: number): string {
  return text
    .replaceAll("\0", "")
    .trim()
    .slice(0, length)
    .replace(/[\ud800-\udbff]$/, "")
    .toWellFormed();
}
