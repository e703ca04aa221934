import type { ToolSpan } from "./observe.js";
import type { TracedSpan } from "./records.js";

/** An HTTP or MCP client and server may lie between two spans of one call. */
const MAX_LEVELS = 4;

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
export function shareContent({ use: inner }: ToolSpan, { use: outer }: TracedSpan): void {
  if (outer?.tool !== inner.tool || (outer.args && inner.args)) return;
  for (const [use, other] of [
    [outer, inner],
    [inner, outer],
  ] as const) {
    use.args ??= other.args;
    use.result ??= other.result;
  }
}
