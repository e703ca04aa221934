import { messageOf } from "../api/errors.js";
import { parseTime } from "../formats/time.js";
import { parseDuration } from "../policy/duration.js";
import { usageError } from "./failure.js";

/** A time, or an age such as `2h`, as ISO 8601. */
export function parseMoment(text: string | undefined, flag: string): string | undefined {
  if (text === undefined) return undefined;
  try {
    const age = parseDuration(text);
    return new Date(age === undefined ? parseTime(text) : Date.now() - age).toISOString();
  } catch (error) {
    throw usageError(`${flag}: ${messageOf(error)} An age such as 2h or 7d also works.`);
  }
}
