import { open } from "node:fs/promises";

/** Flushes a file to disk off the main thread, where a slow disk would hold up every request. */
export async function openFlusher(path: string) {
  const file = await open(path, "r+");
  let last = Promise.resolve();
  let queued = false;
  let failure: unknown;
  return {
    /** Calls that come during one flush share the next. */
    soon() {
      if (queued) return;
      queued = true;
      last = last.then(async () => {
        queued = false;
        await file.datasync().catch((error) => {
          failure ??= error;
        });
      });
    },
    /** Rejects if any flush failed. */
    async close() {
      await last;
      await file.close();
      if (failure) throw failure;
    },
  };
}
