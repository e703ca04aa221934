import type { CheckpointedRun, CheckpointedRunSummary, FailureKind, RunEffect } from "./checkpoints.js";

/** How the command and the console tell a person of a checkpointed run. */

export type Label = [words: string, mood: "plain" | "good" | "warn" | "bad"];

const EFFECTS_LISTED = 1000;

export const UNDONE_STATE = "It is from before the undoing, so what it names may be gone.";

export const KIND_WORDS: Record<FailureKind, string> = {
  slip: "slip",
  repeated: "repeated error",
  drift: "drift",
  silent_success: "silent success",
};

const STATUSES: Record<CheckpointedRunSummary["status"], Label> = {
  running: ["running", "plain"],
  waiting: ["waiting", "warn"],
  unknown: ["unknown", "warn"],
  interrupted: ["interrupted", "warn"],
  completed: ["completed", "good"],
  gave_up: ["gave up", "bad"],
};

export function runLabel({ status }: CheckpointedRunSummary): Label {
  return STATUSES[status];
}

/** `segment` is counted from 1. */
export function segmentLabel({ segment: current, cause, failures }: CheckpointedRun, segment: number): Label {
  if (current === null || segment < current) return ["passed", "good"];
  if (cause === null) return [segment === current ? "in hand" : "to do", "plain"];
  return failures.some((each) => each.segment === segment) ? ["failed", "bad"] : ["not done", "plain"];
}

export function effectLabel({ state, undo }: RunEffect): Label {
  if (state === "failed") return ["failed", "plain"];
  if (state !== "succeeded") return [state === "released" ? "under way" : "may stand: outcome unknown", "warn"];
  if (undo === null) return ["stands", "warn"];
  if (undo.state === "succeeded") return ["undone", "plain"];
  if (undo.state === "released") return ["being undone", "warn"];
  if (undo.state === "unknown") return ["may stand: undo unknown", "warn"];
  return [`stands: undo ${undo.state}`, "bad"];
}

export function countEffects({ effects }: CheckpointedRun): string {
  const ran = effects.filter(({ state }) => state === "succeeded");
  const undone = ran.filter(({ undo }) => undo?.state === "succeeded").length;
  const doubtful = effects.filter(({ state, undo }) => ["released", "unknown"].includes(undo?.state ?? state)).length;
  const standing = ran.filter(({ undo }) => !["succeeded", "released", "unknown"].includes(undo?.state ?? "")).length;
  const counts = `${standing} standing, ${undone} undone${doubtful > 0 ? `, ${doubtful} not known` : ""}`;
  return effects.length < EFFECTS_LISTED ? counts : `${counts}, of the latest 1,000`;
}

export function countFailures({ failure_kinds }: CheckpointedRunSummary): string {
  const seen = Object.entries(failure_kinds).filter(([, times]) => times > 0);
  return seen.map(([kind, times]) => `${KIND_WORDS[kind as FailureKind]}: ${times}`).join(", ") || "none";
}

export function describeBudget({ used, budget, restarts }: CheckpointedRunSummary): string {
  const figure = (value: number): string => value.toLocaleString("en", { maximumSignificantDigits: 6 });
  return (["steps", "seconds", "cost"] as const)
    .filter((name) => name !== "cost" || used.cost > 0 || budget.cost !== null)
    .map((name) => {
      const most = budget[name];
      return `${name} ${figure(used[name])}${most === null ? " (no limit)" : ` of ${figure(most)}`}`;
    })
    .concat(restarts > 0 ? `attempts begun again after an undo: ${restarts}` : [])
    .join(", ");
}
