import { jsonLines, render, type Text, toned } from "./text.js";

export function usesColour(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== "dumb";
}

export function print(lines: Text[], stream: NodeJS.WriteStream = process.stdout): void {
  const colour = usesColour(stream);
  stream.write(lines.map((line) => `${render(line, colour)}\n`).join(""));
}

/** Prints the value with `--json`, and otherwise its view, which may load what it needs only then. */
export async function report(
  options: { json?: boolean },
  value: object,
  view: () => Text[] | Promise<Text[]>,
): Promise<void> {
  print(options.json ? jsonLines(value) : await view());
}

/** Follows a report. With `--json` it goes to standard error, which leaves the JSON whole. */
export function warn(options: { json?: boolean }, warning: string | null): void {
  if (warning !== null)
    print([[toned("yellow", "warning:"), " ", warning]], options.json ? process.stderr : process.stdout);
}
