import type { ActionBoard, Holdout, SystemBoard } from "../report.js";
import type { Limits } from "./limits.js";
import type { TraceBook } from "./trace-book.js";

/** What the sections of one system draw on. */
export interface SystemView {
  /** Starts the id of each of its sections. */
  id: string;
  system: SystemBoard;
  /** Those that there is room for, held ones first. */
  actions: ActionBoard[];
  /** The most trials that any action's rule asks of a task. */
  k: number;
  holdout: Holdout | null;
  traces: TraceBook;
  limits: Limits;
}
