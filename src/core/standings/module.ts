import type { StoreModule } from "../../store/module.js";
import { endCycle, meetUnitDeadline } from "./deadlines.js";
import { EVIDENCE_FOLDS } from "./evidence-folds.js";
import { LADDER_FOLDS } from "./ladder-folds.js";
import { LIFETIME_FOLDS } from "./lifetime-folds.js";
import {
  CLOSED_CYCLES,
  CYCLES,
  MARK_PAGES,
  POOLS,
  RECEIPTS,
  RUN_TALLIES,
  STANDINGS,
  STANDINGS_MIGRATIONS,
  UNITS,
  VERSIONS,
} from "./tables.js";

export const standingsModule: StoreModule = {
  migrations: STANDINGS_MIGRATIONS,
  projections: [STANDINGS, UNITS, RUN_TALLIES, MARK_PAGES, CYCLES, CLOSED_CYCLES, POOLS, RECEIPTS, VERSIONS],
  folds: [...LADDER_FOLDS, ...EVIDENCE_FOLDS, ...LIFETIME_FOLDS],
  deadlines: [
    { table: UNITS, meet: meetUnitDeadline },
    { table: CYCLES, meet: endCycle },
  ],
};
