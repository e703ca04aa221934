import type { StoreModule } from "../../store/module.js";
import { endIdleRun } from "./end.js";
import { RUN_FOLDS } from "./folds.js";
import { RUN_SERIALS } from "./serials.js";
import { RUNS, RUNS_MIGRATIONS } from "./table.js";

export const runsModule: StoreModule = {
  migrations: RUNS_MIGRATIONS,
  projections: [RUN_SERIALS, RUNS],
  folds: RUN_FOLDS,
  deadlines: [{ table: RUNS, meet: endIdleRun }],
};
