import * as z from "zod";
import type { Rung } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";
import type { PromoteInput, Receipt } from "../../api/standings.js";
import { isAbove } from "../../ladder/rungs.js";
import type { Transaction } from "../../store/transaction.js";
import { authorize } from "../access/roles.js";
import { name, parseInput, prose, rung } from "../input.js";
import { type Governed, requireAction } from "../policies/current.js";
import type { Session } from "../session.js";
import { type Change, recordChange, standingFor } from "./changes.js";
import { earnedEvidence } from "./earning.js";
import { standingView } from "./list.js";
import { isRetired, versionsOf } from "./lookup.js";
import { receiptView } from "./receipts.js";
import { RECEIPTS, type StandingRow } from "./tables.js";

export const promoteInput = z
  .strictObject({
    agent: name,
    action: name,
    version: name.optional(),
    grant: z.boolean().optional(),
    to: rung.optional(),
    reason: prose.optional(),
  })
  .refine(({ grant, to, reason }) => !grant || (to && reason), "A grant needs the rung to go `to` and a `reason`");

export async function promote({ store, identity }: Session, input: PromoteInput): Promise<Receipt> {
  const { version, grant, to, reason, ...ref } = parseInput(promoteInput, input);
  authorize(identity, "administer", ref.agent);
  return store.write(async (tx) => {
    const governed = await requireAction(tx, ref);
    const standing = await chooseVersion(tx, governed, version, grant === true);
    if (await isRetired(tx, standing)) throw new RungsError("conflict", `Version ${standing.version} is retired.`);
    const change = grant && to ? granted(governed, standing, to) : await earned(tx, governed, standing, to);
    const receipt = await recordChange(tx, governed, standing.version, { ...change, by: identity.name, reason });
    return receiptView(tx, await tx.rows.require(RECEIPTS, receipt));
  });
}

/** Without a version: the only one in use, or else the only one that has earned a promotion. */
async function chooseVersion(
  tx: Transaction,
  governed: Governed,
  version: string | undefined,
  grant: boolean,
): Promise<StandingRow> {
  if (version !== undefined && grant) return standingFor(tx, governed, version);
  const all = await versionsOf(tx, { agent: governed.agent.name, action: governed.action.name });
  const live: StandingRow[] = [];
  const ready: StandingRow[] = [];
  for (const standing of all) {
    if (version === undefined ? await isRetired(tx, standing) : standing.version !== version) continue;
    live.push(standing);
    if (!grant && (await earnedEvidence(tx, standing))) ready.push(standing);
  }
  const [chosen, rival] = ready.length > 0 ? ready : live;
  if (chosen && !rival) return chosen;
  const known = `Its versions are ${all.map((standing) => standing.version).join(", ")}.`;
  if (!chosen) throw new RungsError("not_found", `${governed.action.name} has no such version in use. ${known}`);
  throw new RungsError("invalid_input", `Say which version of ${governed.action.name} to promote. ${known}`);
}

function granted({ action }: Governed, { step }: StandingRow, to: Rung): Change {
  if (!isAbove(to, step.rung)) throw new RungsError("conflict", `${action.name} is already ${step.rung}.`);
  if (isAbove(to, action.ceiling)) {
    throw new RungsError(
      "conflict",
      `The ceiling of ${action.name} is ${action.ceiling}. Raise it in the policy first.`,
    );
  }
  if (action.skip.includes(to)) throw new RungsError("conflict", `The policy has ${action.name} skip ${to}.`);
  return { to, cause: "grant" };
}

/** The test is run again here, since outcomes may have come in while the signer made up their mind. */
async function earned(
  tx: Transaction,
  governed: Governed,
  standing: StandingRow,
  to: Rung | undefined,
): Promise<Change> {
  const { target } = standing.attempt;
  const { name } = governed.action;
  if (target === null) throw new RungsError("not_earned", `${name} is ${standing.step.rung}, which is its ceiling.`);
  if (to !== undefined && to !== target) {
    throw new RungsError("not_earned", `${name} can earn only ${target} next. Any other rung takes a grant.`);
  }
  const evidence = await earnedEvidence(tx, standing);
  if (evidence) return { to: target, cause: "evidence", evidence };
  const blockers = (await standingView(tx, governed, standing)).next?.blockers ?? [];
  throw new RungsError(
    "not_earned",
    `${name} has not earned ${target}: ${blockers.map((each) => each.message).join("; ")}.`,
  );
}
