import type { EmbeddedRungs, OpenOptions } from "../api/embedded.js";
import { Lifecycle } from "../api/lifecycle.js";
import { authorize, identityInput } from "../core/access/roles.js";
import { parseInput } from "../core/input.js";
import { handleFor } from "./handle.js";
import { openLedger } from "./ledger.js";

/** Opens a ledger in this process. Any number of processes may open the same one. */
export async function open(options: OpenOptions = {}): Promise<EmbeddedRungs> {
  const { services, identity, dismiss, close } = await openLedger(options);
  const lifecycle = new Lifecycle({ stopWaiting: dismiss, release: close });
  return {
    ...handleFor({ ...services, identity }, lifecycle),
    as(other) {
      authorize(identity, "administer", null);
      return handleFor({ ...services, identity: parseInput(identityInput, other, "identity") }, lifecycle);
    },
  };
}
