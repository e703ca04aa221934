import { DECISION_EXPIRED, DECISION_FINISHED } from "../../gate/events.js";
import type { StoreModule } from "../../store/module.js";
import type { Transaction } from "../../store/transaction.js";
import { lowerRunIfDue } from "../runs/lowering.js";
import { DECISION_FOLDS } from "./folds.js";
import { METER_FOLDS } from "./meters.js";
import { REPEAT_FOLDS } from "./repeat-folds.js";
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
  const ref = refOfDecision(row);
  if (row.state === "released") {
    await tx.record(DECISION_FINISHED, { ...ref, status: "unknown", source: "timeout", by: null });
    return lowerRunIfDue(tx, row);
  }
  await tx.record(DECISION_EXPIRED, { ...ref, state: row.state === "approved" ? "lapsed" : "expired" });
  await forgetSecrets(tx, row.id);
}

export const decisionsModule: StoreModule = {
  migrations: DECISIONS_MIGRATIONS,
  projections: [DECISIONS, KEYS, REPEATS, BLOCKED, METERS, METER_HISTORY],
  own: [SECRETS],
  folds: [...DECISION_FOLDS, ...REPEAT_FOLDS, ...METER_FOLDS],
  deadlines: [{ table: DECISIONS, meet: timeOut }],
};
