/** What two spellings of one name share, when they differ only in letter case, padding or Unicode form. */
export function foldName(name: string): string {
  return name.normalize("NFKC").trim().toLowerCase();
}

/** Likewise for a column: `Human Minutes`, `human-minutes` and `humanMinutes` all name `human_minutes`. */
export function foldColumn(name: string): string {
  return foldName(name).replace(/[\s_-]+/g, "");
}
