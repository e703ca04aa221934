import { existsSync } from "node:fs";
import { RungsError } from "../api/errors.js";
import type { Rungs } from "../api/rungs.js";
import { canonical } from "../ledger/json.js";
import { parsePolicy, readPolicy } from "../policy/load.js";
import { type GlobalOptions, POLICY_FILE } from "./options.js";

/**
 * A warning if this folder's policy file says something other than its ledger enforces. A ledger that is named by a flag
 * or a variable may have nothing to do with the file.
 */
export async function unappliedPolicy(rungs: Rungs, { db, url }: GlobalOptions): Promise<string | null> {
  if (db || url || process.env.RUNGS_DB || process.env.RUNGS_URL || !existsSync(POLICY_FILE)) return null;
  try {
    const { text, policy_version } = await rungs.getPolicy();
    if (text === null) return null;
    const inForce = canonical(parsePolicy(text));
    const inFile = await readPolicy(POLICY_FILE).then(({ policy }) => canonical(policy), noneIfRefused);
    if (inFile === inForce) return null;
    return `${POLICY_FILE} differs from policy version ${policy_version}, which is in force. \`rungs apply\` applies it.`;
  } catch (error) {
    return noneIfRefused(error);
  }
}

function noneIfRefused(error: unknown): null {
  if (error instanceof RungsError) return null;
  throw error;
}
