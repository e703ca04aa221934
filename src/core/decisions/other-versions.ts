import { RungsError } from "../../api/errors.js";
import { stepForRun } from "../../ladder/standing.js";
import type { Transaction } from "../../store/transaction.js";
import { governing } from "../policies/current.js";
import { findRun, startOf } from "../runs/table.js";
import { standingFor } from "../standings/opening.js";
import type { CallRequest } from "./request.js";
import type { DecisionRow } from "./tables.js";

/** Versions share their decisions, so that an upgrade neither loses a hold nor runs a call twice. Shadow is the exception. */

async function standsAtShadow(tx: Transaction, request: CallRequest, prior: DecisionRow): Promise<boolean> {
  const governed = await governing(tx, prior);
  if (!governed) return false;
  const standing = await standingFor(tx, governed, request.version);
  return stepForRun(standing, startOf(await findRun(tx, request))).rung === "shadow";
}

/** What another version only proposed is nothing to one that may act. */
export async function isOthersShadow(tx: Transaction, request: CallRequest, prior: DecisionRow): Promise<boolean> {
  if (prior.version === request.version || prior.state !== "shadowed") return false;
  return !(await standsAtShadow(tx, request, prior));
}

/** A decision that was released already answers every version alike, with a denial. */
export async function requireInReach(tx: Transaction, request: CallRequest, prior: DecisionRow): Promise<void> {
  if (prior.version === request.version || prior.state === "shadowed" || prior.released_at !== null) return;
  if (!(await standsAtShadow(tx, request, prior))) return;
  throw new RungsError(
    "conflict",
    `This call reaches ${prior.id}, a decision of version ${prior.version}. Version ${request.version} is at shadow, so give its calls a run of their own.`,
  );
}
