import { type Course, isOver } from "../../gate/checkpoints/course.js";
import { documentTable } from "../../store/table.js";
import { runKey } from "../runs/table.js";

export interface CheckpointedRunRow extends Course {
  serial: string;
}

/** Keyed as the runs are. It is here, and not with its feature, because the scorecard reads it. */
export const CHECKPOINTED_RUNS = documentTable<CheckpointedRunRow>("checkpointed_runs", runKey, {
  agent: (row) => row.agent,
  subject: (row) => row.subject,
  open: (row) => (isOver(row) ? null : 1),
});
