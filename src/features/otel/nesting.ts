import type { ToolUse } from "../../formats/results/span.js";
import type { TracedSpan } from "./records.js";

/** An HTTP or MCP client and server may lie between two spans of one call. */
const MAX_LEVELS = 4;
const MAX_COPIES = 3;

/** Finds a span's ancestors, nearest first, as far as one batch shows them and no further than the first tool span. */
export function ancestry(spans: readonly TracedSpan[]): (span: TracedSpan) => { ids: string[]; outer?: TracedSpan } {
  const byId = new Map(spans.map((span) => [`${span.trace}/${span.span}`, span]));
  return ({ trace, parent }) => {
    const ids: string[] = [];
    for (let id = parent; id !== null && ids.length < MAX_LEVELS; ) {
      ids.push(id);
      const above = byId.get(`${trace}/${id}`);
      if (above?.use) return { ids, outer: above };
      id = above?.parent ?? null;
    }
    return { ids };
  };
}

/** Of two instrumentations of one call, often only one records the arguments and the result. */
export function shareContent(nested: readonly { inner: ToolUse; outer: ToolUse }[]): void {
  const copiers = [copierOf("args"), copierOf("result")];
  for (const { inner, outer } of nested) {
    if (outer.tool !== inner.tool || (outer.args && inner.args)) continue;
    for (const copy of copiers) {
      copy(inner, outer);
      copy(outer, inner);
    }
  }
}

/** Counts copies of copies too, or one large span and many empty ones could become gigabytes. */
function copierOf<Field extends "args" | "result">(field: Field): (from: ToolUse, to: ToolUse) => void {
  const made = new Map<ToolUse, { copies: number }>();
  const has = (use: ToolUse): boolean => (use[field] ?? null) !== null;
  return (from, to) => {
    const original = made.get(from) ?? { copies: 0 };
    if (has(to) || !has(from) || original.copies++ >= MAX_COPIES) return;
    made.set(from, original).set(to, original);
    to[field] = from[field];
  };
}
