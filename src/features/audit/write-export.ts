import type { ProgressOptions } from "../../api/administration.js";
import type { LedgerPosition } from "../../api/audit.js";
import { RungsError } from "../../api/errors.js";
import type { Operations } from "../../api/rungs.js";

export const EXPORT_FORMAT = 1;

export interface Exported {
  content: boolean;
  signed: boolean;
  checkpoint: LedgerPosition;
}

/** Writes a header, the events a page at a time, and the checkpoint that covers exactly those events. */
export async function writeExport(
  rungs: Pick<Operations, "exportEvents" | "signCheckpoint">,
  write: (text: string) => Promise<unknown>,
  { content, sign, onProgress }: ProgressOptions & { content: boolean; sign: boolean },
): Promise<Exported> {
  let checkpoint = await checkpointNow(rungs, sign);
  await write(lineOf({ rungs_export: EXPORT_FORMAT, content }));
  // Content that is found erased may have gone after the checkpoint was made. The export must then run on to a later
  // one, or it would lack the record of that erasure. That record is never beyond the snapshot that found it gone.
  let mustReach = 0;
  for (let after = 0; after < checkpoint.events; ) {
    const { events: end } = checkpoint;
    const page = await rungs.exportEvents({ after, content });
    const items = page.items.filter(({ seq }) => seq <= end);
    if (content && items.some((event) => event.digest !== null && event.content === null))
      mustReach = page.position.events;
    await write(items.map(lineOf).join(""));
    // A ledger that has lost events is exported as it is, for the check of the export to say so.
    after = items.at(-1)?.seq ?? end;
    onProgress?.(after, end);
    if (after === end && mustReach > end) checkpoint = await checkpointNow(rungs, sign);
  }
  const signed = "signature" in checkpoint;
  await write(lineOf({ [signed ? "signed_checkpoint" : "unsigned_checkpoint"]: checkpoint }));
  return { content, signed, checkpoint };
}

async function checkpointNow(
  rungs: Pick<Operations, "exportEvents" | "signCheckpoint">,
  sign: boolean,
): Promise<LedgerPosition> {
  try {
    if (sign) return await rungs.signCheckpoint();
  } catch (error) {
    if (!(error instanceof RungsError && error.code === "not_configured")) throw error;
  }
  return (await rungs.exportEvents({ after: Number.MAX_SAFE_INTEGER, content: false })).position;
}

function lineOf(value: object): string {
  return `${JSON.stringify(value)}\n`;
}
