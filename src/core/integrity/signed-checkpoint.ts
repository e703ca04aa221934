import { createPublicKey, hash, type KeyObject, sign, verify } from "node:crypto";
import * as z from "zod";
import type { LedgerPosition, SignedCheckpoint } from "../../api/audit.js";
import { RungsError } from "../../api/errors.js";
import { timestamp } from "../route.js";

/** Begins every signed message, so that a signature made for anything else cannot pass for a checkpoint's. */
const DOMAIN = "rungs signed checkpoint 1";

export const hashText = z.string().regex(/^[0-9a-f]{64}$/, "must be 64 hex digits");
export const ledgerPosition = z.strictObject({
  ledger: hashText,
  events: z.int().min(1),
  head: hashText,
  time: timestamp,
});
export const signedCheckpoint = ledgerPosition.extend({ key: hashText, signature: z.string().max(100) });

function messageFor({ ledger, events, head, time }: LedgerPosition): Buffer {
  return Buffer.from(`${DOMAIN}\n${ledger}\n${events}\n${head}\n${time}\n`);
}

export function keyId(publicKey: KeyObject): string {
  return hash("sha256", publicKey.export({ type: "spki", format: "der" }));
}

export function signPosition(position: LedgerPosition, privateKey: KeyObject): SignedCheckpoint {
  const signature = sign(null, messageFor(position), privateKey).toString("base64");
  return { ...position, key: keyId(createPublicKey(privateKey)), signature };
}

/** Why the key does not vouch for the checkpoint, if it does not. */
export function signatureFault(checkpoint: SignedCheckpoint, publicKey: KeyObject): string | null {
  const what = `the checkpoint of ${checkpoint.time}`;
  const given = keyId(publicKey);
  if (checkpoint.key !== given)
    return `${what} names the key ${checkpoint.key.slice(0, 16)}, and the public key given is ${given.slice(0, 16)}`;
  const sound = verify(null, messageFor(checkpoint), publicKey, Buffer.from(checkpoint.signature, "base64"));
  return sound ? null : `${what} does not match its signature: it was changed or forged`;
}

/** `what` names the text in an error. */
export function parsePublicKey(pem: string, what: string): KeyObject {
  // Node would work the public key out of it, and so teach people to hand the private one around.
  if (pem.includes("PRIVATE KEY"))
    throw new RungsError("invalid_input", `${what} is a private key. Give the public one, and keep this one secret.`);
  return parseKey(() => createPublicKey(pem), `${what} is not an Ed25519 public key in PEM form.`);
}

export function parseKey(parse: () => KeyObject, refusal: string): KeyObject {
  try {
    const key = parse();
    if (key.asymmetricKeyType === "ed25519") return key;
  } catch {
    // OpenSSL's own message names no cause that a person could act on.
  }
  throw new RungsError("invalid_input", `${refusal} \`rungs keygen\` makes a pair.`);
}
