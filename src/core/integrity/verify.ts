import { setImmediate as nextTurn } from "node:timers/promises";
import * as z from "zod";
import type { Verification } from "../../api/administration.js";
import type { VerifyOptions } from "../../api/audit.js";
import { RungsError } from "../../api/errors.js";
import { eventsAfter, eventsWithContent } from "../../store/log.js";
import type { View } from "../../store/transaction.js";
import { authorize } from "../access/roles.js";
import { parseInput } from "../input.js";
import type { Session } from "../session.js";
import { STANDINGS, standingKey } from "../standings/tables.js";
import { AuthorityCheck } from "./authority-check.js";
import { CheckpointCheck } from "./checkpoint-check.js";
import { LedgerCheck } from "./ledger-check.js";
import { parsePublicKey, signedCheckpoint } from "./signed-checkpoint.js";

export const verifyInput = z
  .strictObject({
    signed_checkpoints: z.array(signedCheckpoint).min(1).max(1000).optional(),
    public_key: z.string().max(65_536).optional(),
  })
  .refine(
    ({ signed_checkpoints, public_key }) => (signed_checkpoints === undefined) === (public_key === undefined),
    "`signed_checkpoints` and `public_key` go together",
  );

/** Reads a page at a time, so that the gate goes on working, until it has caught up with the head. */
export async function verify(
  { store, identity }: Pick<Session, "store" | "identity">,
  { onProgress, ...input }: VerifyOptions = {},
): Promise<Verification> {
  authorize(identity, "verify the ledger", null);
  const { signed_checkpoints = [], public_key } = parseInput(verifyInput, input);
  const key = public_key === undefined ? null : parsePublicKey(public_key, "public_key");
  const checkpoints = new CheckpointCheck(signed_checkpoints, key);
  const check = new LedgerCheck();
  const authority = new AuthorityCheck();
  const readPage = async (view: View): Promise<boolean> => {
    const page = await eventsWithContent(view.connection, check.last.seq);
    for (const { event, content } of page) if (event.seq <= view.head.seq) check.take(event, content);
    for (const { event } of page) checkpoints.take(event);
    onProgress?.(check.last.seq, view.head.seq);
    if (check.fault) return true;
    await authority.take(page.map(({ event }) => event).filter(({ seq }) => seq <= view.head.seq));
    if ((page.at(-1)?.event.seq ?? Infinity) < view.head.seq) return false;
    await checkEnd(view, check);
    const altered = await authority.altered(view.connection);
    if (altered) check.fail(check.last.seq, `the table ${altered} is not what the events give. Run \`rungs rebuild\``);
    return true;
  };
  try {
    while (!(await store.inspect(readPage))) await nextTurn();
  } catch (error) {
    if (!(error instanceof RungsError && error.code === "store_corrupt")) throw error;
    check.fail(check.last.seq + 1, `the file cannot be read from here on: ${error.message}`);
  }
  return checkpoints.conclude(check.conclude());
}

/** The gate acts on the head record and on the stored rungs, so both must be what the events come to. */
async function checkEnd(view: View, check: LedgerCheck): Promise<void> {
  const { head } = view;
  const { last } = check;
  if (last.seq < head.seq) check.fail(last.seq + 1, `it is missing: the ledger should run to event ${head.seq}`);
  const [stray] = await eventsAfter(view.connection, head.seq, 1);
  if (stray) check.fail(head.seq + 1, "it was added behind the ledger's back");
  if (last.hash !== head.hash) check.fail(last.seq, "its hash is not the one that the ledger last recorded");

  const rungs = check.auditor.rungs();
  for (const standing of await view.rows.find(STANDINGS, "1 = 1")) {
    const key = standingKey(standing);
    if (rungs.get(key) === standing.step.rung) continue;
    const what = `${standing.agent} ${standing.action} is stored as ${standing.step.rung}`;
    check.fail(
      last.seq,
      `${what}, but the events up to this one give ${rungs.get(key) ?? "no rung"}. Run \`rungs rebuild\``,
    );
  }
}
