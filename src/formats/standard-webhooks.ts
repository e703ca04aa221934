import { createHmac } from "node:crypto";

export const SECRET_SHAPE = "whsec_ and at least 24 bytes in base64";

/** Null unless the secret has `SECRET_SHAPE`. */
export function signingKey(secret: string): Buffer | null {
  const key = Buffer.from(secret.match(/^whsec_([A-Za-z0-9+/]+={0,2})$/)?.[1] ?? "", "base64");
  return key.length >= 24 ? key : null;
}

/** The headers of a Standard Webhooks message, signed with each key. */
export function signedHeaders(keys: readonly Buffer[], id: string, body: string): Record<string, string> {
  // The receiver holds this against its own clock, so it is the machine's time and not the ledger's.
  const timestamp = String(Math.floor(Date.now() / 1000));
  const sign = (key: Buffer): string => createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64");
  const signature = keys.map((key) => `v1,${sign(key)}`).join(" ");
  return { "webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": signature };
}
