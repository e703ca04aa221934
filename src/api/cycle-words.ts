import type { CycleScore, EvalCycle } from "./evals.js";

/** Sentences about a cycle that the command and the console share. */

export function whyBlocked({ scores }: EvalCycle): string {
  const missed = scores.some(({ level, result }) => level === "blocking" && result === "missed");
  return `scorer that had earned the right to block ${missed ? "did not meet its threshold" : "went unmeasured"}`;
}

export function whySetAside({ name, set_aside, level }: CycleScore): string | null {
  if (set_aside === null) return null;
  if (set_aside === "changed") return `${name} was changed or removed after the cycle began, so it cannot pass it.`;
  const drop = level === "report_only" ? "" : " It has dropped to report-only for later cycles.";
  return `${name} missed its known failures, so its scores decide nothing.${drop}`;
}
