const MIB = 1024 * 1024;

/** Of one trial or span, as the file writes it. */
export const MAX_TRIAL_BYTES = 64 * MIB;
/** Of JSON lists and objects, and of XML elements. */
export const MAX_DEPTH = 200;

export function mebibytes(bytes: number): string {
  return `${Math.floor(bytes / MIB).toLocaleString("en-US")} MiB`;
}
