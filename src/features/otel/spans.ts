import { RungsError } from "../../api/errors.js";
import { maySee } from "../../core/access/roles.js";
import { callText, fingerprintOf } from "../../core/decisions/fingerprints.js";
import type { CallRequest } from "../../core/decisions/request.js";
import { DECISIONS, type DecisionRow } from "../../core/decisions/tables.js";
import { joinKey } from "../../ledger/events.js";
import type { Transaction } from "../../store/transaction.js";
import { actingAgentOf, type Sender } from "./agents.js";
import { applyWaiting } from "./evaluations.js";
import { LINKS, type Link, SPAN_LINKED } from "./module.js";
import { callIdOf, decidedByKey, namedDecision, nameOf } from "./names.js";
import { observeCall, type ToolSpan } from "./observe.js";
import type { TracedSpan } from "./records.js";

const mayVouch = ({ identity }: Sender): boolean => identity.role !== "agent";

/** Notes a span that names its decision, such as one of Rungs' own, so that the spans around it are known as that call. */
export async function takeDecidedSpan(
  tx: Transaction,
  sender: Sender,
  span: TracedSpan,
  above: string[],
): Promise<"known"> {
  const row = await namedDecision(tx, span);
  // Otherwise some other ledger's gate has decided it.
  if (row && maySee(sender.identity, row.agent) && span.trace && span.span)
    await link(tx, span, above, row, mayVouch(sender));
  return "known";
}

export async function takeToolSpan(
  tx: Transaction,
  sender: Sender,
  span: ToolSpan,
  above: string[],
  request: CallRequest,
): Promise<"observed" | "known"> {
  const agent = await actingAgentOf(tx, sender, span);
  if (!span.trace || !span.span) throw new RungsError("invalid_input", "A tool span has no valid trace id or span id.");
  const known = await sameCall(tx, agent, span, above, request);
  const row = known?.row ?? (await tx.rows.require(DECISIONS, await observeCall(tx, span, { ...request, agent })));
  await link(tx, span, above, row, !known || (known.vouched && mayVouch(sender)));
  return known ? "known" : "observed";
}

/** The decision that the span's call already has, and whether anything but the agent's word says so. */
async function sameCall(
  tx: Transaction,
  agent: string,
  span: ToolSpan,
  above: string[],
  request: CallRequest,
): Promise<{ row: DecisionRow; vouched: boolean } | null> {
  const { trace, use } = span;
  const linked = async (name: string): Promise<(Link & { row: DecisionRow }) | undefined> => {
    const found = await tx.rows.get(LINKS, joinKey(name, agent));
    return found && { ...found, row: await tx.rows.require(DECISIONS, found.decision) };
  };
  const keyed = await decidedByKey(tx, agent, span, use.tool);
  if (keyed) return { row: keyed, vouched: true };
  const retried = await linked(nameOf(tx, "span", trace, span.span));
  if (retried) return retried;

  const call = callNameOf(tx, span);
  const unrecorded = fingerprintOf(tx, callText(use.tool, {}));
  const fingerprint = fingerprintOf(tx, request.text);
  const inside = nameOf(tx, "within", trace, span.span, use.tool);
  for (const name of [...(call ? [call] : []), inside, ...above.map((id) => nameOf(tx, "span", trace, id))]) {
    const other = await linked(name);
    if (other?.row.tool !== use.tool || (call && other.call && call !== other.call)) continue;
    // A tool may call itself with other arguments. The gate's may differ from a span's by coercion or by an edit.
    const compared = other.row.span && use.args && other.row.fingerprint !== unrecorded;
    if (!compared || other.row.fingerprint === fingerprint) return other;
  }
  return null;
}

function callNameOf(tx: Transaction, span: TracedSpan): string | null {
  const id = callIdOf(span);
  return id === null ? null : nameOf(tx, "call", span.trace, id);
}

async function link(
  tx: Transaction,
  span: TracedSpan,
  above: string[],
  row: DecisionRow,
  vouched: boolean,
): Promise<void> {
  const { agent, id: decision } = row;
  const own = nameOf(tx, "span", span.trace, span.span);
  const before = await tx.rows.get(LINKS, joinKey(own, agent));
  if (before && (before.vouched || !vouched)) return;

  const call = callNameOf(tx, span);
  const addresses = call === null ? [own] : [own, call];
  const within = above.map((id) => nameOf(tx, "within", span.trace, id, span.use?.tool ?? row.tool));
  await tx.record(SPAN_LINKED, { agent, decision, vouched, call, names: [...addresses, ...within] });
  await applyWaiting(tx, addresses, row, vouched);
}
