import type { RunLedger } from "../checkpoints/protocol.js";
import type { Gate } from "../guard.js";
import type { Transport } from "./transport.js";
import { fieldsOf, step } from "./wire.js";

export function checkpointedRunPath(run: string): string {
  return `/v1/checkpointed-runs/${step(run, "run")}`;
}

/** Every request may be sent again: the ledger knows a claim by its worker, a report by its number, a call by its slot. */
export function remoteRunLedger(transport: Transport, agent: string, { reportResult }: Gate): RunLedger {
  const post = async <Reply>(run: string, what: string, input: object, wait?: number): Promise<Reply> => {
    const body = { ...fieldsOf(input), agent };
    return transport.json({
      method: "POST",
      path: `${checkpointedRunPath(run)}/${what}`,
      body,
      wait,
      repeatable: true,
    });
  };
  return {
    reportResult,
    claim: (run, claim) => post(run, "claim", claim),
    report: (run, input) => post(run, "reports", input),
    call: (run, call) => post(run, "calls", call, call.wait),
    listEffectsToUndo: (run, query) =>
      transport.json({
        method: "GET",
        path: `${checkpointedRunPath(run)}/effects`,
        query: fieldsOf({ ...query, agent }),
      }),
    read: (run) => transport.json({ method: "GET", path: checkpointedRunPath(run), query: { agent } }),
  };
}
