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
