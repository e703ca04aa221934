import { RungsError } from "../../api/errors.js";

export function refuseUngated(tool: string, why: string): never {
  throw new RungsError(
    "invalid_input",
    `Rungs cannot gate ${tool}: ${why}. Remove it, or let it run unprotected with ungated: [${JSON.stringify(tool)}].`,
  );
}

export function refuseOwnApproval(tool: string): never {
  throw new RungsError(
    "invalid_input",
    `${tool} has a needsApproval of its own, and only the gate may hold a call. Move it to approve_if in the policy.`,
  );
}
