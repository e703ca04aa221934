import type { SignedCheckpoint } from "../../api/audit.js";
import { RungsError } from "../../api/errors.js";
import { authorize } from "../../core/access/roles.js";
import type { Chore } from "../../core/route.js";
import type { Services, Session } from "../../core/session.js";
import { Signer } from "./signer.js";

/** One for each open ledger. Every session of a ledger has a store of its own, but they share its `head`. */
const signers = new WeakMap<Services["head"], Signer | null>();

function signerOf({ head }: Services): Signer | null {
  if (!signers.has(head)) {
    const { RUNGS_SIGNING_KEY: key, RUNGS_SIGNING_STATE: state } = process.env;
    signers.set(head, key ? new Signer(key, state || `${key}.last`) : null);
  }
  return signers.get(head) ?? null;
}

/** It records no event, so signing never gives cause to sign again. */
export async function signCheckpoint(session: Session): Promise<SignedCheckpoint> {
  authorize(session.identity, "verify the ledger", null);
  // A token that no longer holds must hear only that.
  await session.store.inspect(async () => undefined);
  const signer = signerOf(session);
  if (signer) return signer.sign(session.store);
  const advice = "Make one with `rungs keygen`, and name it in RUNGS_SIGNING_KEY where the ledger is opened.";
  throw new RungsError("not_configured", `There is no signing key. ${advice}`);
}

/** A server that was meant to sign must not start without being able to. */
export async function requireUsableKey(services: Services): Promise<void> {
  await signerOf(services)?.key();
}

export const signingChore: Chore = {
  name: "sign a checkpoint",
  every_ms: 60_000,
  async run(backstage) {
    const { store, log } = backstage;
    const signer = signerOf(backstage);
    if (!signer) return;
    signer.onSigned = (signed_checkpoint) => log.info({ signed_checkpoint }, "signed a checkpoint");
    if ((await store.inspect(async ({ head }) => head.hash)) === signer.last?.head) return;
    await signer.sign(store).catch((error: unknown) => {
      if (!(error instanceof RungsError)) throw error;
      log.warn({ problem: error.message }, "could not sign a checkpoint");
    });
  },
};
