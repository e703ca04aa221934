import * as z from "zod";
import type { Identity, Rung } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";
import type { PromoteInput, Receipt, Signing } from "../../api/standings.js";
import { barredFor } from "../../ladder/evals/rule.js";
import { PROMOTION_SIGNED } from "../../ladder/events.js";
import { isAbove } from "../../ladder/rungs.js";
import { signersOf } from "../../ladder/signatures.js";
import { counted } from "../../ladder/wording.js";
import type { ActionPolicy } from "../../policy/policy.js";
import { countedIn, stillNeeded } from "../../policy/quorum.js";
import type { Transaction } from "../../store/transaction.js";
import { authorize } from "../access/roles.js";
import { name, parseInput, prose, rung, withReason } from "../input.js";
import { type Governed, requireAction } from "../policies/current.js";
import type { Session } from "../session.js";
import { type Change, recordChange } from "./changes.js";
import { earnedEvidence } from "./earning.js";
import { evalsOf } from "./evals.js";
import { standingView } from "./list.js";
import { isRetired, versionsOf } from "./lookup.js";
import { standingFor } from "./opening.js";
import { receiptView } from "./receipts.js";
import { RECEIPTS, refOf, type StandingRow } from "./tables.js";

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

export async function promote(session: Session, input: PromoteInput): Promise<Receipt> {
  const { receipt, needed, action } = await sign(session, input, "only if it is the last");
  if (receipt) return receipt;
  const advice = "Each must sign it with `rungs promote` or `signPromotion`.";
  throw new RungsError("conflict", `Promoting ${action} takes ${counted(needed, "further signer")}. ${advice}`);
}

export function signPromotion(session: Session, input: PromoteInput): Promise<Signing> {
  return sign(session, input, "always");
}

async function sign(
  { store, identity }: Session,
  input: PromoteInput,
  record: "always" | "only if it is the last",
): Promise<Signing> {
  authorize(identity, "sign promotions");
  const { version, grant = false, to, reason, ...names } = parseInput(promoteInput, input);
  authorize(identity, grant ? "administer" : "sign promotions", names.agent);
  const by = identity.name;
  return store.write(async (tx) => {
    const governed = await requireAction(tx, names);
    const { signers } = governed.action;
    requireSigner(identity, governed.action);
    const standing = await chooseVersion(tx, governed, version, grant);
    if (await isRetired(tx, standing)) throw new RungsError("conflict", `Version ${standing.version} is retired.`);
    const change = grant && to ? granted(governed, standing, to) : await earned(tx, governed, standing, to);

    const evals = grant ? null : await evalsOf(tx, standing);
    const did = barredFor(evals, by);
    if (did) throw new RungsError("forbidden", `${by} ${did}, so someone else must sign a promotion that rests on it.`);

    const promotion = { ...refOf(standing), to: change.to };
    const earlier = signersOf(standing.signatures ?? [], { to: change.to, grant }, tx.now);
    const cosigners = countedIn(signers, earlier).filter((name) => name !== by && !barredFor(evals, name));
    const signed_by = [...cosigners, by];
    const needed = stillNeeded(signers, signed_by);
    if (needed > 0) {
      if (record === "always") await tx.record(PROMOTION_SIGNED, { ...promotion, grant, by }, withReason(reason));
      return { ...promotion, signed_by, needed, receipt: null };
    }
    const receipt = await recordChange(tx, governed, standing.version, { ...change, by, cosigners, reason });
    return {
      ...promotion,
      signed_by,
      needed,
      receipt: await receiptView(tx, await tx.rows.require(RECEIPTS, receipt)),
    };
  });
}

export function requireSigner({ name, role }: Identity, action: ActionPolicy): void {
  const names = action.signers?.names;
  if (names ? names.includes(name) : role === "admin") return;
  throw new RungsError(
    "forbidden",
    `Only ${names?.join(", ") ?? "an admin"} may sign a promotion of ${action.name}${names && role === "admin" ? ", or a grant: an admin must be in `signers` too" : ""}.`,
  );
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
