export const GENERATED_NOTE = "<!-- Written by `npm run surface`. Edit the code, not this page. -->";

export function code(text: string): string {
  return `\`${text}\``;
}

export function sentence(text: string): string {
  return `${text.replace(/^[a-z]/, (letter) => letter.toUpperCase()).replace(/\.$/, "")}.`;
}

export function table(heading: string[], rows: string[][]): string {
  const cells = [heading, ...rows].map((row) => row.map((cell) => cell.replaceAll("|", "\\|")));
  const widths = heading.map((_, column) => Math.max(3, ...cells.map((row) => row[column]?.length ?? 0)));
  return cells
    .toSpliced(
      1,
      0,
      widths.map((width) => "-".repeat(width)),
    )
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" | ")} |`)
    .join("\n");
}

export function page(blocks: string[]): string {
  return `${blocks.join("\n\n")}\n`;
}
