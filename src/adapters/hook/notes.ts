/** Texts that are slow to work out and never change. They are loaded and kept with the code cache. */
export const notes = new Map<string, string>();
