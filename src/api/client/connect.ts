import type { Gate } from "../guard.js";
import { handleOver } from "../handle.js";
import { Lifecycle } from "../lifecycle.js";
import type { Rungs } from "../rungs.js";
import { remoteGate } from "./gate.js";
import { remoteOperations } from "./operations.js";
import type { ConnectOptions } from "./options.js";
import { Transport } from "./transport.js";

/** A handle on a server. It sends nothing until it is used, so an agent can start while the server is down. */
export async function connect(options: ConnectOptions): Promise<Rungs> {
  const transport = new Transport({ ...options });
  const closing = new AbortController();
  const lifecycle = new Lifecycle({ stopWaiting: () => closing.abort(), release: async () => undefined });
  const gateFor = (agent: string): Gate => remoteGate(transport, agent, closing.signal);
  return handleOver(remoteOperations(transport, closing.signal), gateFor, lifecycle);
}
