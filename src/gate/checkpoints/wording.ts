import type { CheckpointedRunStatus, GiveUpCause } from "../../api/checkpoints.js";
import { type Course, MAX_CRASHES } from "./course.js";

function why({ tries, budget }: Course, cause: GiveUpCause): string {
  const causes: Record<GiveUpCause, string> = {
    tries: tries === 1 ? "its only attempt failed" : `all ${tries} attempts failed`,
    repeated: "the same failure came back, so it needs re-grounding and not another try",
    steps: `its budget of steps (${budget.steps}) is spent`,
    seconds: `its budget of seconds (${budget.seconds}) is spent`,
    cost: `its budget of cost (${budget.cost}) is spent`,
    crashes: `${MAX_CRASHES} workers in a row died before making a new call`,
    undo: "an effect of a failed attempt could not be undone",
    erased: "its last good state was erased",
  };
  return causes[cause];
}

export function describeCourse(course: Course, status: CheckpointedRunStatus, segment_name?: string): string {
  const { segment, segments, cause, pause } = course;
  const place = `segment ${segment} of ${segments}${segment_name === undefined ? "" : ` (${segment_name})`}`;
  if (status === "completed") return "Every segment passed its checks.";
  if (status === "gave_up" && cause) return `It gave up at ${place}: ${why(course, cause)}.`;
  const where = cause ? `It is giving up at ${place}: ${why(course, cause)}.` : `It is at ${place}.`;
  if (status === "running") return `${where} A worker has it.`;
  if (status === "unknown")
    return `${where} Nobody knows whether ${pause?.decision} took effect. Settle that, then run it again.`;
  if (status === "interrupted") return `${where} No worker has it. Run it again to resume.`;
  return pause?.cause === "stopped"
    ? `${where} A stop is in force. Run it again once that is lifted.`
    : `${where} ${pause?.decision} is held for a person. Run it again once they have answered.`;
}
