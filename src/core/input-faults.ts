import * as z from "zod";
import { alternatives, closest, quoted } from "../policy/wording.js";

const KINDS: Record<string, string> = {
  string: "a string",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object with named fields",
  record: "an object with named fields",
};
const UNITS: Record<string, string> = { string: " characters", array: " items long" };

/** What is wrong with a field, in words that follow its name. A schema's own message comes before this. */
export function plainFault(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined) return "is missing";
  switch (issue.code) {
    case "invalid_type":
      return `must be ${KINDS[issue.expected] ?? `a ${issue.expected}`}, not ${describe(issue.input)}`;
    case "invalid_value":
      return `must be ${alternatives(issue.values.map(String))}`;
    case "too_small":
      if (issue.origin in UNITS && issue.minimum === 1) return "must not be empty";
      return `must be ${issue.inclusive ? "at least" : "above"} ${bound(issue.minimum, issue.origin)}`;
    case "too_big":
      return `must be ${issue.inclusive ? "at most" : "below"} ${bound(issue.maximum, issue.origin)}`;
    case "unrecognized_keys":
      return unknownFields(issue.keys, issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : []);
    case "invalid_key":
      return `is a key that ${issue.issues[0]?.message ?? "cannot be used"}`;
    case "invalid_format":
      return issue.format === "regex" ? "is not in the right form" : `is not a valid ${issue.format}`;
    default:
      return `cannot be ${describe(issue.input)}`;
  }
}

function bound(value: number | bigint, origin: string): string {
  return `${value.toLocaleString("en-US")}${UNITS[origin] ?? ""}`;
}

/** A string is not repeated: one that is in the wrong place may be a secret. */
function describe(value: unknown): string {
  if (value === null || typeof value === "number" || typeof value === "boolean") return String(value);
  if (Array.isArray(value)) return "a list";
  return typeof value === "object" ? "an object" : `a ${typeof value}`;
}

function unknownFields(keys: string[], known: string[]): string {
  const named = keys.slice(0, 5).map((key) => ({
    key,
    meant: closest(key, known) ?? known.find((field) => key.toLowerCase().startsWith(field)),
  }));
  const list = named.map(({ key, meant }) => `${quoted(key)}${meant ? ` (did you mean "${meant}"?)` : ""}`).join(", ");
  const others = known.length > 0 && named.some(({ meant }) => !meant) ? `. It takes ${known.join(", ")}` : "";
  return `has ${keys.length === 1 ? "an unknown field" : "unknown fields"} ${list}${others}`;
}
