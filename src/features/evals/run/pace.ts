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

/** Maps with at most `width` under way. After a failure it starts no more, and throws once the rest have ended. */
export async function mapBounded<In, Out>(
  inputs: readonly In[],
  width: number,
  work: (input: In) => Promise<Out>,
): Promise<Out[]> {
  const outputs: Out[] = [];
  const failures: unknown[] = [];
  let next = 0;
  const worker = async (): Promise<void> => {
    while (next < inputs.length && failures.length === 0) {
      const index = next++;
      outputs[index] = await work(inputs[index] as In);
    }
  };
  const workers = Array.from({ length: Math.min(width, inputs.length) }, worker);
  await Promise.all(workers.map((running) => running.catch((error: unknown) => failures.push(error))));
  if (failures.length > 0) throw failures[0];
  return outputs;
}
