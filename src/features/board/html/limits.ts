/** How much of one system the page shows. Each section says what it left out. */
export interface Limits {
  /** Actions with a verdict and figures, and those of them that also get evidence and a curve. */
  actions: number;
  detailed_actions: number;
  /** Rows of the grid, and its cells in all. */
  tasks: number;
  cells: number;
  /** Entries of any other list. */
  items: number;
  traces: number;
  trace_bytes: number;
}

export const MAX_SYSTEMS = 12;
export const MAX_TRACE_BYTES = 8_000_000;

/** The systems share the room. */
export function limitsFor(systems: number): Limits {
  const share = (whole: number): number => Math.ceil(whole / Math.min(Math.max(1, systems), MAX_SYSTEMS));
  return {
    actions: share(600),
    detailed_actions: share(60),
    tasks: share(600),
    cells: share(8_000),
    items: share(240),
    traces: share(1_000),
    trace_bytes: share(MAX_TRACE_BYTES),
  };
}
