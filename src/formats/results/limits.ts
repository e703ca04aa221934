const MIB = 1024 * 1024;

/** Of one trial or span, as the file writes it. */
export const MAX_TRIAL_BYTES = 64 * MIB;
/** Of all the files that are read together. A board keeps a summary of each in memory. */
export const MAX_TRIALS = 1_000_000;
/** Of JSON lists and objects, and of XML elements. */
export const MAX_DEPTH = 200;

/** An archive may inflate to this many times its size, or to `ANY_ARCHIVE_BYTES` if that is more. */
export const MAX_INFLATION = 500;
export const ANY_ARCHIVE_BYTES = 256 * MIB;
/** Of the tool calls of all traces, which wait in memory for their trials. */
export const MAX_TRACED_BYTES = 256 * MIB;

export function mebibytes(bytes: number): string {
  return `${Math.floor(bytes / MIB).toLocaleString("en-US")} MiB`;
}
