import type { ProgressOptions } from "../administration.js";
import { RungsError } from "../errors.js";
import { snapshot, snapshotObject, textFault } from "../json.js";
import { errorOf } from "../problem.js";
import type { Request, Sender } from "./transport.js";

/** A name as one step of a path. A URL would fold `.` and `..` into the steps before them. */
export function step(value: string, what: string): string {
  if (typeof value === "string" && !/^\.{0,2}$/.test(value) && textFault(value) === null) {
    return encodeURIComponent(value);
  }
  throw new RungsError("invalid_input", `${what} must be text, and not empty, "." or "..".`);
}

/** Refuses what `JSON.stringify` would change in silence, such as NaN or a Date. Each field has the size limit. */
export function fieldsOf(input: object = {}): Record<string, unknown> {
  if (typeof input !== "object" || input === null) snapshotObject(input, "The input");
  const given = Object.entries(input).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.map(([name, value]) => [name, snapshot(value, name)]));
}

/** For work that may outlast any time-out: the server sends lines of progress, and then the result. */
export async function withProgress<Result>(
  transport: Sender,
  request: Request,
  { onProgress }: ProgressOptions = {},
): Promise<Result> {
  for await (const line of await transport.lines({ ...request, accept: "application/x-ndjson" })) {
    const message = JSON.parse(line);
    if ("result" in message) return message.result;
    if ("problem" in message) throw errorOf(message.problem);
    onProgress?.(message.done, message.total);
  }
  throw new RungsError("unreachable", "The server went away before it had finished.");
}
