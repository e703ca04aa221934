import type { Tool } from "ai";

type ModelOutput = Awaited<ReturnType<NonNullable<Tool["toModelOutput"]>>>;

/** What the SDK sends for a tool that has no `toModelOutput`. */
export function plainOutput(output: unknown): ModelOutput {
  if (typeof output === "string") return { type: "text", value: output };
  return { type: "json", value: JSON.parse(JSON.stringify(output) ?? "null") };
}

export function noted(output: ModelOutput, note: string | undefined): ModelOutput {
  if (note === undefined) return output;
  switch (output.type) {
    case "text":
    case "error-text":
      return { ...output, value: `${note}\n${output.value}` };
    case "json":
    case "error-json":
      return { ...output, value: { note, output: output.value } };
    case "content":
      return { ...output, value: [{ type: "text", text: note }, ...output.value] };
    case "execution-denied":
      return { ...output, reason: `${note}\n${output.reason ?? ""}` };
  }
}

/** A streaming tool's result is its last value, and it has not finished until then. */
export async function finalValue(result: unknown, onValue?: (value: unknown) => void): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(result))) return result;
  let last: unknown;
  for await (last of result as AsyncIterable<unknown>) onValue?.(last);
  return last;
}

export function streamOf(produce: (onValue: (value: unknown) => void) => Promise<unknown>): AsyncIterable<unknown> {
  // A tool that has started goes on when its reader leaves, so that its result is a true one.
  let isRead = true;
  return new ReadableStream({
    start(stream) {
      produce((value) => isRead && stream.enqueue(value)).then(
        () => isRead && stream.close(),
        (error) => stream.error(error),
      );
    },
    cancel() {
      isRead = false;
    },
  });
}
