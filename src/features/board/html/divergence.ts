import { isDeepStrictEqual } from "node:util";
import type { TraceStep } from "../../../api/board-records.js";
import type { JsonObject } from "../../../api/common.js";

export type ShownCall = Extract<TraceStep, { kind: "call" }>;

/** Whether the policy says that a call changes nothing. */
export type IsLookUp = (call: ShownCall) => boolean;

/** Where two trials part ways. */
export interface Divergence {
  /** Whether look-ups were passed over. */
  writes: boolean;
  /** How many calls they made alike. */
  same: number;
  /** Each side's next call. Null where that side made no more, so both are null if no call differs. */
  own: ShownCall | null;
  other: ShownCall | null;
  /** The step at which each side parts. */
  at: [own: number, other: number];
}

/** Null where the arguments were not recorded, or were cut short. */
export function argumentsOf({ text }: ShownCall): JsonObject | null {
  try {
    return JSON.parse(text) as JsonObject;
  } catch {
    return null;
  }
}

/** The order of keys is no difference. */
export function differingArguments(own: ShownCall, other: ShownCall): string[] | null {
  if (own.text === other.text) return [];
  const [ours, theirs] = [argumentsOf(own), argumentsOf(other)];
  if (!ours || !theirs) return null;
  return Object.keys({ ...ours, ...theirs }).filter((key) => !isDeepStrictEqual(ours[key], theirs[key]));
}

/** Two runs seldom look things up in the same order, so a write that differs says more than a look-up that does. */
export function divergence(own: TraceStep[], other: TraceStep[], isLookUp: IsLookUp | null): Divergence {
  const inWrites = isLookUp && firstDifference(own, other, (call) => !isLookUp(call));
  if (inWrites && (inWrites.own || inWrites.other)) return { ...inWrites, writes: true };
  return { ...firstDifference(own, other, () => true), writes: false };
}

function firstDifference(
  own: TraceStep[],
  other: TraceStep[],
  counts: (call: ShownCall) => boolean,
): Omit<Divergence, "writes"> {
  type Placed = { call: ShownCall; at: number };
  const calls = (steps: TraceStep[]): Placed[] =>
    steps.flatMap((call, at) => (call.kind === "call" && counts(call) ? [{ call, at }] : []));
  const [ours, theirs] = [calls(own), calls(other)];
  const alike = (a?: ShownCall, b?: ShownCall): boolean =>
    !!a && !!b && a.tool === b.tool && a.ran === b.ran && differingArguments(a, b)?.length === 0;
  let same = 0;
  while (alike(ours[same]?.call, theirs[same]?.call)) same++;

  // A side that made no more calls parts after as many steps as the other took to reach its next one.
  const last = (placed: Placed[]): number => placed[same - 1]?.at ?? -1;
  const parts = (steps: TraceStep[], placed: Placed[], beside: Placed[]): number =>
    placed[same]?.at ?? Math.min(steps.length, last(placed) + (beside[same]?.at ?? Infinity) - last(beside));
  return {
    same,
    own: ours[same]?.call ?? null,
    other: theirs[same]?.call ?? null,
    at: [parts(own, ours, theirs), parts(other, theirs, ours)],
  };
}
