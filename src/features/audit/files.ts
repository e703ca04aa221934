import { generateKeyPairSync } from "node:crypto";
import { type FileHandle, open, rm } from "node:fs/promises";
import * as z from "zod";
import type { SignedCheckpoint } from "../../api/audit.js";
import { messageOf, RungsError } from "../../api/errors.js";
import { parseJson } from "../../api/json.js";
import { keyId, parsePublicKey, signedCheckpoint } from "../../core/integrity/signed-checkpoint.js";
import { refusal } from "../../formats/faults.js";
import { readWhole } from "../../formats/lines.js";

const SMALL_FILE_BYTES = 64 * 1024;

/** Makes a file that does not exist yet. If `fill` fails, none is left. */
export async function withNewFile<Result>(
  path: string,
  mode: number,
  fill: (file: FileHandle) => Promise<Result>,
): Promise<Result> {
  const file = await open(path, "wx", mode).catch((cause: NodeJS.ErrnoException) => {
    if (cause.code === "EEXIST")
      throw new RungsError("conflict", `${path} exists, and is never overwritten. Move it, or name a new file.`);
    throw new RungsError("invalid_input", `${path} cannot be written (${cause.message}).`, { cause });
  });
  try {
    const result = await fill(file);
    await file.sync();
    return result;
  } catch (cause) {
    await rm(path, { force: true });
    if (!(cause instanceof Error && "syscall" in cause)) throw cause;
    throw new RungsError("store_unavailable", `${path} cannot be written (${messageOf(cause)}).`, { cause });
  } finally {
    await file.close();
  }
}

export async function writeKeyPair(path: string): Promise<{ private_key: string; public_key: string; key: string }> {
  const { privateKey, publicKey } = generateKeyPairSync("ed25519");
  const public_key = `${path}.pub`;
  await withNewFile(path, 0o600, async (file) => {
    await file.writeFile(privateKey.export({ type: "pkcs8", format: "pem" }));
    await withNewFile(public_key, 0o644, (other) => other.writeFile(publicKey.export({ type: "spki", format: "pem" })));
  });
  return { private_key: path, public_key, key: keyId(publicKey) };
}

export function readSmallFile(file: string): Promise<string> {
  return readWhole(file, SMALL_FILE_BYTES, "Check the path: a key or a checkpoint is smaller.");
}

/** Checked here, so that a private key given by mistake is never sent to a server. */
export async function readPublicKey(file: string): Promise<string> {
  const pem = await readSmallFile(file);
  parsePublicKey(pem, file);
  return pem;
}

/** A line of the server's log, and the last line of an export, hold the checkpoint in a field. */
const checkpointFile = z.union([
  signedCheckpoint,
  z.object({ signed_checkpoint: signedCheckpoint }).transform((line) => line.signed_checkpoint),
]);

export async function readCheckpoint(file: string): Promise<SignedCheckpoint> {
  const parsed = checkpointFile.safeParse(parseJson(await readSmallFile(file)));
  if (parsed.success) return parsed.data;
  const fix =
    "Give what `rungs sign-checkpoint` printed, one line of the server's log, or a signed export's last line.";
  throw refusal([{ file, message: "This is not a signed checkpoint", fix }]);
}
