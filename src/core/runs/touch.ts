import * as z from "zod";
import { RungsError } from "../../api/errors.js";
import { INITIATORS, TOUCH_KINDS, type Touch, type TouchInput } from "../../api/runs.js";
import { joinKey } from "../../ledger/events.js";
import { number } from "../../policy/wording.js";
import { authorize } from "../access/roles.js";
import { name, parseInput, prose, runName, withReason } from "../input.js";
import { requireAgent } from "../policies/current.js";
import type { Session } from "../session.js";
import { requireRun } from "./read.js";
import { findRun } from "./table.js";
import { RUN_TOUCHED, TOUCHES, touchView } from "./touch-table.js";

/** An agent has the smaller room, so that its reports cannot crowd out a person's. */
const MAX_TOUCHES = { own: 500, others: 1000 };
const MINUTES_IN_A_YEAR = 525_600;

export const touchInput = z.strictObject({
  agent: name,
  kind: z.enum(TOUCH_KINDS),
  initiated_by: z.enum(INITIATORS).optional(),
  active_minutes: z.number().positive().max(MINUTES_IN_A_YEAR).optional(),
  waiting_minutes: z.number().nonnegative().max(MINUTES_IN_A_YEAR).optional(),
  key: name.optional(),
  reason: prose.optional(),
});

export async function recordTouch({ store, identity }: Session, run: string, input: TouchInput): Promise<Touch> {
  authorize(identity, "record touches");
  const { agent, kind, key, reason, ...given } = parseInput(touchInput, input);
  authorize(identity, "record touches", agent);
  const own_report = identity.role === "agent";
  if (own_report && kind === "assessment")
    throw new RungsError("forbidden", "An assessment is independent, so the agent cannot report one.");
  const ref = { agent, run: parseInput(runName, run, "run") };
  const { initiated_by = "person", active_minutes = null, waiting_minutes = null } = given;
  const work = { kind, initiated_by, active_minutes, waiting_minutes };
  return store.write(async (tx) => {
    await requireAgent(tx, agent);
    // An agent may be prompted before its first call. From anyone else, an unknown run is a typo.
    const before = own_report ? await findRun(tx, ref) : await requireRun(tx, ref);
    const hashed = key === undefined ? null : tx.keyed.fingerprint("touch", joinKey(identity.role, identity.name, key));
    const earlier = before && hashed !== null && (await tx.rows.get(TOUCHES, joinKey(before.serial, hashed)));
    if (earlier) {
      if (Object.entries(work).every(([field, value]) => Reflect.get(earlier, field) === value))
        return touchView(tx, earlier);
      throw new RungsError("conflict", `Another touch of ${ref.run} already has this key.`);
    }
    const most = MAX_TOUCHES[own_report ? "own" : "others"];
    if ((before?.touches ?? 0) >= most)
      throw new RungsError(
        "too_large",
        `${ref.run} already has ${number(most)} touches. Give each task a run of its own.`,
      );
    const facts = { ...ref, ...work, by: identity.name, key: hashed, own_report };
    const seq = await tx.record(RUN_TOUCHED, facts, withReason(reason));
    return touchView(tx, { ...facts, serial: (await requireRun(tx, ref)).serial, seq, time: tx.now });
  });
}
