import canonicalize from "canonicalize";

/** RFC 8785 text. The value must already be plain JSON. */
export function canonical(value: unknown): string {
  return canonicalize(value) ?? "null";
}
