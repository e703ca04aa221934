import type { RunLedger } from "../../api/checkpoints/protocol.js";
import { reportResult } from "../../core/decisions/result.js";
import type { Session } from "../../core/session.js";
import { callInSegment } from "./call.js";
import { claimRun } from "./claim.js";
import { listEffectsToUndo } from "./effects.js";
import { getCheckpointedRun } from "./read.js";
import { reportProgress } from "./report.js";

export function runLedgerFor(session: Session, agent: string): RunLedger {
  return {
    claim: (run, claim) => claimRun(session, agent, run, claim),
    report: (run, input) => reportProgress(session, agent, run, input),
    call: (run, call) => callInSegment(session, agent, run, call),
    listEffectsToUndo: (run, query) => listEffectsToUndo(session, agent, run, query),
    read: (run) => getCheckpointedRun(session, agent, run),
    reportResult: (id, result) => reportResult(session, id, result),
  };
}
