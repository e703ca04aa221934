import type { StoreModule } from "../../store/module.js";
import type { Transaction } from "../../store/transaction.js";
import { expire } from "./expire.js";
import { DECISION_FOLDS } from "./folds.js";
import { METER_FOLDS } from "./meters.js";
import { REPEAT_FOLDS } from "./repeat-folds.js";
import { recordLostResult } from "./result.js";
import {
  BLOCKED,
  DECISIONS,
  DECISIONS_MIGRATIONS,
  type DecisionRow,
  KEYS,
  METER_HISTORY,
  METERS,
  REPEATS,
  SECRETS,
} from "./tables.js";

function timeOut(tx: Transaction, row: DecisionRow): Promise<void> {
  return row.state === "released" ? recordLostResult(tx, row, "unknown") : expire(tx, row);
}

export const decisionsModule: StoreModule = {
  migrations: DECISIONS_MIGRATIONS,
  projections: [DECISIONS, KEYS, REPEATS, BLOCKED, METERS, METER_HISTORY],
  own: [SECRETS],
  folds: [...DECISION_FOLDS, ...REPEAT_FOLDS, ...METER_FOLDS],
  deadlines: [{ table: DECISIONS, meet: timeOut }],
};
