import { DECISION_EXPIRED } from "../../gate/events.js";
import type { StoreModule } from "../../store/module.js";
import type { Transaction } from "../../store/transaction.js";
import { DECISION_FOLDS } from "./folds.js";
import { METER_FOLDS } from "./meters.js";
import { REPEAT_FOLDS } from "./repeat-folds.js";
import { recordLostResult } from "./result.js";
import { forgetSecrets } from "./secrets.js";
import {
  BLOCKED,
  DECISIONS,
  DECISIONS_MIGRATIONS,
  type DecisionRow,
  KEYS,
  METER_HISTORY,
  METERS,
  REPEATS,
  refOfDecision,
  SECRETS,
} from "./tables.js";

async function timeOut(tx: Transaction, row: DecisionRow): Promise<void> {
  if (row.state === "released") return recordLostResult(tx, row, "unknown");
  await tx.record(DECISION_EXPIRED, { ...refOfDecision(row), state: row.state === "approved" ? "lapsed" : "expired" });
  await forgetSecrets(tx, row.id);
}

export const decisionsModule: StoreModule = {
  migrations: DECISIONS_MIGRATIONS,
  projections: [DECISIONS, KEYS, REPEATS, BLOCKED, METERS, METER_HISTORY],
  own: [SECRETS],
  folds: [...DECISION_FOLDS, ...REPEAT_FOLDS, ...METER_FOLDS],
  deadlines: [{ table: DECISIONS, meet: timeOut }],
};
