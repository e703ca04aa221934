import { tokensModule } from "../core/access/token-table.js";
import { canariesModule } from "../core/canaries/module.js";
import { decisionsModule } from "../core/decisions/module.js";
import { plansModule } from "../core/plans/module.js";
import { policiesModule } from "../core/policies/current.js";
import { flagsModule } from "../core/reviewers/flags.js";
import { reviewersModule } from "../core/reviewers/folds.js";
import { runsModule } from "../core/runs/module.js";
import { scoresModule } from "../core/scores/module.js";
import { evalsModule } from "../core/standings/evals.js";
import { standingsModule } from "../core/standings/module.js";
import { toolsModule } from "../core/standings/tool-definitions.js";
import { stopsModule } from "../core/stops/table.js";
import { retentionModule } from "../features/audit/retention.js";
import { boardModule } from "../features/board/ledger/module.js";
import { checkpointsModule } from "../features/checkpoints/module.js";
import { challengesModule } from "../features/evals/challenges/module.js";
import { onlineEvalsModule } from "../features/evals/ledger/module.js";
import { notifyModule } from "../features/notify/module.js";
import { otelModule } from "../features/otel/module.js";
import type { StoreModule } from "../store/module.js";

export const MODULES: StoreModule[] = [
  policiesModule,
  stopsModule,
  // Before the two that follow, which key their rows by the serial that it gives a run.
  runsModule,
  standingsModule,
  decisionsModule,
  plansModule,
  toolsModule,
  flagsModule,
  reviewersModule,
  canariesModule,
  tokensModule,
  notifyModule,
  retentionModule,
  evalsModule,
  boardModule,
  otelModule,
  scoresModule,
  onlineEvalsModule,
  challengesModule,
  checkpointsModule,
];
