import { isDeepStrictEqual } from "node:util";
import type { JsonObject } from "../../../api/common.js";
import type { ShownStep } from "../transcripts.js";

export type ShownCall = Extract<ShownStep, { kind: "call" }>;

/** Where two trials part ways. */
export interface Divergence {
  /** How many tool calls they made alike. */
  same: number;
  /** Each side's next call. Null where that side made no more, so both are null if no call differs. */
  own: ShownCall | null;
  other: ShownCall | null;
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

export function divergence(own: ShownStep[], other: ShownStep[]): Divergence {
  const calls = (steps: ShownStep[]): ShownCall[] => steps.filter((step) => step.kind === "call");
  const [ours, theirs] = [calls(own), calls(other)];
  const alike = (a?: ShownCall, b?: ShownCall): boolean =>
    !!a && !!b && a.tool === b.tool && a.ran === b.ran && differingArguments(a, b)?.length === 0;
  let same = 0;
  while (alike(ours[same], theirs[same])) same++;
  return { same, own: ours[same] ?? null, other: theirs[same] ?? null };
}
