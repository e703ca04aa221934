import type { StoreModule } from "../../store/module.js";
import { endIdleRun } from "./end.js";
import { RUN_FOLDS } from "./folds.js";
import { RUN_SERIALS } from "./serials.js";
import { RUNS, RUNS_MIGRATIONS } from "./table.js";
import { TOUCH_FOLD, TOUCHES, TOUCHES_MIGRATION } from "./touch-table.js";

export const runsModule: StoreModule = {
  migrations: [...RUNS_MIGRATIONS, TOUCHES_MIGRATION],
  projections: [RUN_SERIALS, RUNS, TOUCHES],
  folds: [...RUN_FOLDS, TOUCH_FOLD],
  deadlines: [{ table: RUNS, meet: endIdleRun }],
};
