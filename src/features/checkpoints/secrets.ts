import type { Json } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";
import { fieldsToRedact } from "../../core/decisions/secrets.js";
import { agentPolicy } from "../../core/policies/current.js";
import { Redaction } from "../../gate/redaction.js";
import type { View } from "../../store/transaction.js";

/** A checkpoint is stored as it is, since a masked one could not be resumed. */
export async function refuseSecrets(view: View, agent: string, checkpoint: Json): Promise<void> {
  const fields = fieldsToRedact(await agentPolicy(view, agent), null);
  const held = fields.find((field) => {
    const redaction = new Redaction([field]);
    redaction.mask(checkpoint);
    return redaction.hidAnything;
  });
  if (held === undefined) return;
  const advice = "Keep a reference to it instead, and let the tool look it up.";
  throw new RungsError("invalid_input", `The policy redacts ${held}, so no checkpoint may hold it. ${advice}`);
}
