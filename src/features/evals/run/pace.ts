import { setImmediate } from "node:timers/promises";

const SLICE_MS = 5;

/** Gives a function to await between items. It lets a server answer others, and throws once `signal` is aborted. */
export function pacer(signal: AbortSignal | undefined): () => Promise<void> {
  let since = performance.now();
  let pause: Promise<void> | undefined;
  return async () => {
    if (performance.now() - since > SLICE_MS) {
      pause ??= setImmediate().then(() => {
        since = performance.now();
        pause = undefined;
      });
      await pause;
    }
    signal?.throwIfAborted();
  };
}
