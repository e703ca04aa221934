import { createGunzip } from "node:zlib";
import { RungsError } from "../../api/errors.js";
import { mebibytes } from "../../formats/results/limits.js";

/** `reserve` is told of the bytes as they come out, and may throw to refuse them. */
export async function inflate(
  bytes: Uint8Array,
  max_bytes: number,
  reserve?: (bytes: number) => void,
): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of createGunzip({ chunkSize: 64 * 1024 }).end(bytes)) {
      size += chunk.length;
      if (size > max_bytes)
        throw new RungsError("too_large", `Decompressed, it is over the limit of ${mebibytes(max_bytes)}.`);
      reserve?.(chunk.length);
      chunks.push(chunk);
    }
  } catch (cause) {
    throw cause instanceof RungsError ? cause : new RungsError("invalid_input", "It is not valid gzip.", { cause });
  }
  return Buffer.concat(chunks, size);
}
