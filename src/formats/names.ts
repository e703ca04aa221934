const LONGEST_RUN = 30;
const RUN_OF_MARKS = new RegExp(`[\\p{M}\\uff9e\\uff9f]{${LONGEST_RUN}}`, "gu");

/** NFKC takes quadratic time to sort a run of combining marks, so a run that no language has is broken with a joiner. */
export function normalised(text: string): string {
  return (text.length > LONGEST_RUN ? text.replace(RUN_OF_MARKS, "$&\u034f") : text).normalize("NFKC");
}

/** What two spellings of one name share, when they differ only in letter case, padding or Unicode form. */
export function foldName(name: string): string {
  return normalised(name).trim().toLowerCase();
}

/** Likewise for a column: `Human Minutes`, `human-minutes` and `humanMinutes` all name `human_minutes`. */
export function foldColumn(name: string): string {
  return foldName(name).replace(/[\s_-]+/g, "");
}
