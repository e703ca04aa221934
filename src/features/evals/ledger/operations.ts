import type { EvalOperations } from "../../../api/evals.js";
import type { Session } from "../../../core/session.js";
import { abandonEvalCycle } from "./abandon.js";
import { listEvalCalls } from "./calls.js";
import { getEvalCycle, listEvalCycles } from "./cycles.js";
import { eraseEvalItems, listEvalItems } from "./items.js";
import { labelEvalItem } from "./label.js";
import { listEvals } from "./list.js";
import { openEvalCycle } from "./open.js";
import { recordEvalScores } from "./record.js";
import { testChecks } from "./test-checks.js";

export function evalOperations(session: Session): EvalOperations {
  return {
    listEvals: (query) => listEvals(session, query),
    openEvalCycle: (input) => openEvalCycle(session, input),
    listEvalCalls: (id, query) => listEvalCalls(session, id, query),
    recordEvalScores: (id, scores) => recordEvalScores(session, id, scores),
    abandonEvalCycle: (id, input) => abandonEvalCycle(session, id, input),
    getEvalCycle: (id) => getEvalCycle(session, id),
    listEvalCycles: (query) => listEvalCycles(session, query),
    listEvalItems: (query) => listEvalItems(session, query),
    labelEvalItem: (id, label) => labelEvalItem(session, id, label),
    eraseEvalItems: (id) => eraseEvalItems(session, id),
    testChecks: (action) => testChecks(session, action),
  };
}
