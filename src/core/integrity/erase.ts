import { RungsError } from "../../api/errors.js";
import { CONTENT_ERASED } from "../../ledger/events.js";
import { BLANK_CONTENT, CONTENTS, isBlank } from "../../store/log.js";
import { authorize } from "../access/roles.js";
import { decisionsOfRun, isWaiting } from "../decisions/tables.js";
import { parseInput } from "../input.js";
import { requireRun, runRef } from "../runs/read.js";
import type { Session } from "../session.js";

export async function erase(
  { store, identity }: Session,
  input: { agent: string; run: string },
): Promise<{ erased: number }> {
  const ref = parseInput(runRef, input);
  authorize(identity, "administer", ref.agent);
  return store.write(async (tx) => {
    const run = await requireRun(tx, ref);
    const decisions = await decisionsOfRun(tx, ref);
    const open = decisions.find((row) => isWaiting(row) || row.state === "released");
    if (open)
      throw new RungsError(
        "conflict",
        `${open.id} is still ${open.state}. A run can be erased once its calls are finished.`,
      );

    const candidates = [...run.contents, ...decisions.flatMap((row) => [row.seq, ...row.contents])];
    const events = (await tx.rows.getMany(CONTENTS, candidates)).flatMap((content) =>
      content && !isBlank(content) ? [content.seq] : [],
    );
    if (events.length === 0) return { erased: 0 };
    for (const seq of events) tx.rows.put(CONTENTS, { seq, ...BLANK_CONTENT });
    await tx.record(CONTENT_ERASED, { events, by: identity.name });
    tx.scrub = true;
    return { erased: events.length };
  });
}
