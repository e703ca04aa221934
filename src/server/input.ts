import type { IncomingMessage } from "node:http";
import * as z from "zod";
import { RungsError } from "../api/errors.js";

/** Room for arguments and context at their own limits, even from an encoder that escapes every character. */
export const MAX_BODY_BYTES = 8 * 1024 * 1024;

/** A refusal that HTTP has a more exact status for than its code's. */
export class HttpRefusal extends RungsError {
  constructor(
    readonly status: number,
    message: string,
    readonly headers: Record<string, string> = {},
  ) {
    super("invalid_input", message);
  }
}

const UTF8 = new TextDecoder("utf-8", { fatal: true });

export function mediaTypeOf({ headers }: Pick<IncomingMessage, "headers">): string {
  return headers["content-type"]?.split(";", 1)[0]?.trim().toLowerCase() ?? "";
}

function tooLarge(max_bytes: number): RungsError {
  const kib = max_bytes / 1024;
  return new RungsError(
    "too_large",
    `The body is over the limit of ${kib < 1024 ? `${kib} KiB` : `${kib / 1024} MiB`}.`,
  );
}

export async function readText(
  request: IncomingMessage,
  expected: { media_type: string; max_bytes: number },
  reserve: (bytes: number) => void,
): Promise<string> {
  const { "content-length": length, "content-encoding": encoding } = request.headers;
  if (!Number(length) && !request.headers["transfer-encoding"]) return "";
  if (Number(length) > expected.max_bytes) throw tooLarge(expected.max_bytes);
  if (mediaTypeOf(request) !== expected.media_type || (encoding ?? "identity") !== "identity") {
    throw new HttpRefusal(415, `Send the body uncompressed, with Content-Type: ${expected.media_type}.`);
  }
  return decodeText(await readBytes(request, expected.max_bytes, reserve));
}

/** `reserve` is told of the bytes as they come, and may throw to refuse them. */
export async function readBytes(
  request: IncomingMessage,
  max_bytes: number,
  reserve: (bytes: number) => void,
): Promise<Buffer> {
  if (Number(request.headers["content-length"]) > max_bytes) throw tooLarge(max_bytes);
  const chunks: Buffer[] = [];
  let size = 0;
  await new Promise<void>((resolve, reject) => {
    const take = (chunk: Buffer): void => {
      try {
        size += chunk.length;
        if (size > max_bytes) throw tooLarge(max_bytes);
        reserve(chunk.length);
        chunks.push(chunk);
      } catch (error) {
        request.off("data", take);
        reject(error);
      }
    };
    const cutShort = (): void => reject(new RungsError("invalid_input", "The body was cut short."));
    if (request.destroyed) cutShort();
    request.on("data", take).on("end", resolve).on("error", cutShort);
  });
  return Buffer.concat(chunks, size);
}

export function decodeText(bytes: Uint8Array): string {
  try {
    return UTF8.decode(bytes);
  } catch {
    throw new RungsError("invalid_input", "The body is not UTF-8 text.");
  }
}

/** No body at all is an empty object. `rounds` is for one that is only a record, where a long number may be a time. */
export function parseBody(text: string, { rounds = false } = {}): object {
  if (rounds || text.length > SURVEYED_ABOVE || /\d{16}/.test(text)) survey(text, rounds);
  let body: unknown;
  try {
    body = JSON.parse(text || "{}");
  } catch (error) {
    // The engine's own message quotes the body.
    const where = String(error).match(/at position \d+/)?.[0];
    throw new RungsError("invalid_input", `The body is not valid JSON${where ? ` (${where})` : ""}.`);
  }
  if (typeof body === "object" && body !== null && !Array.isArray(body)) return body;
  throw new RungsError("invalid_input", "The body must be a JSON object.");
}

const SURVEYED_ABOVE = 16 * 1024;
/** The use cases allow 64 levels in each field. */
const MAX_BODY_DEPTH = 70;
const MAX_BODY_PARTS = 400_000;

/**
 * Refuses what would be costly to parse, and whole numbers that parsing would round: the gate hands the arguments
 * back to be run, and an id that is off by one names someone else's order.
 */
function survey(text: string, rounds: boolean): void {
  // Written as \d{16,}, it overflows the engine's stack on megabytes of digits.
  const tokens = /["[\]{}]|(?<![\d.])\d{16}\d*(?![\d.eE])/g;
  let depth = 0;
  let parts = 0;
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const [token] = match;
    if (token === '"') tokens.lastIndex = endOfString(text, tokens.lastIndex);
    else if (token === "]" || token === "}") depth--;
    else if (token === "[" || token === "{") {
      if (++depth > MAX_BODY_DEPTH) throw new RungsError("too_large", "The body is nested deeper than 64 levels.");
      if (++parts > MAX_BODY_PARTS) throw new RungsError("too_large", "The body has over 400,000 objects and lists.");
    } else if (!rounds && String(Number(token)) !== token) {
      throw new RungsError("invalid_input", "The body has a whole number too long to keep exactly. Send it as text.");
    }
  }
}

function endOfString(text: string, start: number): number {
  let index = start;
  while (index < text.length && text[index] !== '"') index += text[index] === "\\" ? 2 : 1;
  return index + 1;
}

/** The router keeps what it cannot decode, which would name another run, or filter by something never asked for. */
export function requireDecodable(url: string): void {
  try {
    decodeURIComponent(url);
  } catch {
    throw new RungsError("invalid_input", "The URL is not percent-encoded UTF-8. Write a percent sign as %25.");
  }
}

/** Returns a reader that gives each parameter the type that the schema has for it. The use case checks the rest. */
export function queryReader(schema: z.ZodType | undefined): (query: Record<string, string[]>) => object {
  const { properties = {} } = schema ? z.toJSONSchema(schema, { io: "input" }) : {};
  const types = new Map(
    Object.entries(properties).map(([name, field]) => [name, typeof field === "object" && field.type]),
  );
  return (query) => {
    const entries = Object.entries(query).map(([name, [text = "", again]]) => {
      if (!types.has(name)) {
        const known = types.size === 0 ? "none" : [...types.keys()].join(", ");
        throw new RungsError(
          "invalid_input",
          `Unknown query parameter ${name.slice(0, 40)}. This route takes ${known}.`,
        );
      }
      if (again !== undefined) throw new RungsError("invalid_input", `${name} is given more than once.`);
      if (types.get(name) === "integer" && /^-?\d+$/.test(text)) return [name, Number(text)];
      if (types.get(name) === "number" && /^-?\d+(\.\d+)?(e[+-]?\d+)?$/.test(text)) return [name, Number(text)];
      if (types.get(name) === "boolean" && /^(true|false)$/.test(text)) return [name, text === "true"];
      return [name, text];
    });
    return Object.fromEntries(entries);
  };
}
