import { createReadStream } from "node:fs";
import { messageOf, RungsError } from "../../api/errors.js";
import { parseJson } from "../../api/json.js";
import { requireAgent } from "../../core/policies/current.js";
import type { Session } from "../../core/session.js";
import { mebibytes } from "../../formats/results/limits.js";
import { isTooDeep } from "../../formats/results/values.js";
import { inflate } from "./gzip.js";
import { decodeRequest } from "./protobuf.js";
import { receive } from "./receive.js";
import { telemetryOf } from "./records.js";
import type { Tally } from "./tally.js";

const MAX_FILE_BYTES = 64 * 1024 * 1024;

/**
 * Takes in a file as a server takes in an export: OTLP as JSON, JSON Lines or protobuf, a Tempo export, or a list of plain
 * spans, any of them gzipped. `agent` is for the spans that have no `rungs.agent`.
 */
export async function importTelemetry(
  session: Session,
  file: string,
  { agent }: { agent?: string } = {},
): Promise<Tally> {
  if (agent !== undefined) await session.store.inspect((view) => requireAgent(view, agent));
  const telemetry = await bytesOf(file)
    .then((bytes) => telemetryOf(documentsOf(bytes)))
    .catch((cause: unknown) => {
      const code = cause instanceof RungsError ? cause.code : "invalid_input";
      throw new RungsError(code, `${file}: ${messageOf(cause)}`, { cause });
    });
  if (telemetry.spans.length + telemetry.events.length + telemetry.malformed === 0)
    throw new RungsError("invalid_input", `${file} holds no spans or log records.`);
  return receive(session, telemetry, agent);
}

async function bytesOf(file: string): Promise<Buffer> {
  const bytes = Buffer.concat(await createReadStream(file, { end: MAX_FILE_BYTES }).toArray());
  if (bytes.length > MAX_FILE_BYTES)
    throw new RungsError("too_large", `It is over the limit of ${mebibytes(MAX_FILE_BYTES)}. Split it.`);
  return bytes[0] === 0x1f && bytes[1] === 0x8b ? inflate(bytes, MAX_FILE_BYTES) : bytes;
}

function documentsOf(bytes: Buffer): unknown[] {
  // Protobuf's first tag is also a line feed, but only protobuf has control characters after it.
  if (bytes[0] === 0x0a && bytes.subarray(0, 4096).includes(0x12)) return [protobufOf(bytes)];
  const text = textOf(bytes);
  const whole = parseJson(text);
  const documents =
    whole !== undefined
      ? [whole].flat()
      : text.split(/\r\n?|\n/).flatMap((line, index) => {
          const document = line.trim() === "" ? [] : parseJson(line);
          if (document !== undefined) return document;
          throw new RungsError("invalid_input", `It is neither JSON nor, at line ${index + 1}, JSON Lines.`);
        });
  if (isTooDeep(documents)) throw new RungsError("too_large", "It is nested too deeply.");
  return documents;
}

function textOf(bytes: Buffer): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new RungsError("invalid_input", "It is neither protobuf nor UTF-8 text. Save it as UTF-8.", { cause });
  }
}

/** Nothing in the bytes names the signal, but a log record's first field cannot be read as a span's. */
function protobufOf(bytes: Buffer): object {
  try {
    return decodeRequest("traces", bytes);
  } catch (error) {
    if (error instanceof RungsError && error.code === "too_large") throw error;
    return decodeRequest("logs", bytes);
  }
}
