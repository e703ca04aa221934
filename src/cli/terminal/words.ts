import { type Text, toned } from "./text.js";

export { count, number, someOf } from "../../policy/wording.js";

export function percent(share: number): string {
  return `${Number((share * 100).toFixed(3))}%`;
}

export function seconds(total: number): string {
  if (total < 120) return `${Number(total.toFixed(1))}s`;
  return total < 7200 ? `${Math.round(total / 60)}m` : `${Math.round(total / 3600)}h`;
}

/** Drops the milliseconds. */
export function time(iso: string): string {
  return iso.replace(/\.\d+Z$/, "Z");
}

/** Rounds down, so that a full bar means done. */
export function progressBar(share: number, cells: number): Text {
  const filled = Math.floor(share * cells);
  return [
    toned(share === 1 ? "green" : "cyan", "█".repeat(filled)),
    toned("dim", "░".repeat(cells - filled)),
    ` ${String(Math.floor(share * 100)).padStart(3)}%`,
  ];
}

/** A name as it must be typed in a suggested command. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
