import * as z from "zod";
import type { Verification } from "../../api/administration.js";
import type { LedgerPosition, VerifyOptions } from "../../api/audit.js";
import { RungsError } from "../../api/errors.js";
import { parseJson } from "../../api/json.js";
import { CheckpointCheck } from "../../core/integrity/checkpoint-check.js";
import { LedgerCheck } from "../../core/integrity/ledger-check.js";
import { ledgerPosition, parsePublicKey, signedCheckpoint } from "../../core/integrity/signed-checkpoint.js";
import { refusal } from "../../formats/faults.js";
import { isFence, readLines } from "../../formats/lines.js";
import { exportedEvent } from "./export-events.js";
import { EXPORT_FORMAT } from "./write-export.js";

/** In characters. The longest true line is a policy of 8 MiB, as facts and as text, escaped twice. */
const MAX_LINE = 64 * 1024 * 1024;

const header = z.object({ rungs_export: z.int(), content: z.boolean() });
const trailer = z.union([
  z.strictObject({ signed_checkpoint: signedCheckpoint }).transform((line) => line.signed_checkpoint),
  z.strictObject({ unsigned_checkpoint: ledgerPosition }).transform((line) => line.unsigned_checkpoint),
]);

export interface ExportVerification extends Verification {
  /** False unless a public key was given and vouches for it all. Anyone can make a file that is merely consistent. */
  authenticated: boolean;
  /** Whether the export was made with content. */
  content: boolean;
  checkpoint: LedgerPosition | null;
}

/** Needs nothing but the file. Throws `invalid_input` if it is no export at all. */
export async function verifyExport(file: string, options: VerifyOptions = {}): Promise<ExportVerification> {
  const reader = new ExportReader(file, options);
  try {
    for await (const lines of readLines(file, options, MAX_LINE)) {
      for (const line of lines) reader.take(line);
      if (reader.chain.fault) break;
    }
  } catch (error) {
    if (!reader.header || !(error instanceof RungsError && error.code === "invalid_input")) throw error;
    reader.fail(`the file cannot be read from here on. ${error.problems[0]?.message}`);
  }
  return reader.conclude();
}

class ExportReader {
  readonly chain = new LedgerCheck();
  header: z.output<typeof header> | null = null;
  readonly #file: string;
  readonly #checkpoints: CheckpointCheck;
  readonly #hasKey: boolean;
  #closing: LedgerPosition | null = null;
  #line = 0;

  constructor(file: string, { public_key, signed_checkpoints = [] }: VerifyOptions) {
    const key = public_key === undefined ? null : parsePublicKey(public_key, "public_key");
    this.#file = file;
    this.#hasKey = key !== null;
    this.#checkpoints = new CheckpointCheck(signed_checkpoints, key);
  }

  take(line: string): void {
    this.#line++;
    if (this.chain.fault || line.trim() === "" || isFence(line)) return;
    const value = parseJson(line);
    if (!this.header) this.header = this.#headerFrom(value);
    else if (this.#closing) this.fail(`line ${this.#line} comes after the checkpoint that ends the export`);
    else if (value !== undefined && repeatsField(line, value)) this.fail(`line ${this.#line} gives a field twice`);
    else this.#takeRecord(value);
  }

  fail(problem: string): void {
    this.chain.fail(this.chain.last.seq + 1, problem);
  }

  conclude(): ExportVerification {
    if (!this.header) throw this.#noExport();
    const { content } = this.header;
    const checkpoint = this.#closing;
    const { last } = this.chain;
    if (!checkpoint) this.fail("the export is cut off here: it does not end in a checkpoint");
    else if (checkpoint.events > last.seq)
      this.fail(`it is missing: the export should run to event ${checkpoint.events}`);

    // Where content was left out on purpose, its absence is no fault.
    const excused = !content && !this.chain.fault;
    const sound = { ok: true, events: last.seq, head: last.hash, first_bad: null };
    const chain = { ...this.chain.conclude(), ...(excused && sound) };
    const verification = this.#checkpoints.conclude(chain, checkpoint ?? undefined);
    return { ...verification, authenticated: verification.ok && this.#hasKey, content, checkpoint };
  }

  #takeRecord(value: unknown): void {
    const event = exportedEvent.safeParse(value).data;
    if (event) {
      // Here an erased or missing content is excused, so none may be there for a reader to trust as complete.
      if (event.content && !this.header?.content) this.fail("it has content, and the export says that it has none");
      this.chain.take(event, event.content);
      this.#checkpoints.take(event);
      return;
    }
    this.#closing = trailer.safeParse(value).data ?? null;
    if (!this.#closing) this.fail(`line ${this.#line} is cut off, or is neither an event nor a checkpoint`);
  }

  #headerFrom(value: unknown): z.output<typeof header> {
    const found = header.safeParse(value).data;
    if (!found) throw this.#noExport();
    if (found.rungs_export === EXPORT_FORMAT) return found;
    const message = `This export has format ${found.rungs_export}, which this release cannot read`;
    throw refusal([{ file: this.#file, message, fix: "Upgrade Rungs." }]);
  }

  #noExport(): RungsError {
    const message = 'This is not an export: it does not begin with a line such as {"rungs_export":1,"content":true}';
    return refusal([{ file: this.#file, message, fix: "Give the file as `rungs export` wrote it." }]);
  }
}

/** Parsers disagree on which of the two counts, so an auditor's tools could show the one that was never checked. */
function repeatsField(line: string, value: unknown): boolean {
  const written = JSON.stringify(value);
  const quotes = (text: string): number => text.replaceAll(/\\.|[^"\\]+/g, "").length;
  return written !== line && quotes(written) !== quotes(line);
}
