import { type AgentSides, handleOver } from "../handle.js";
import { Lifecycle } from "../lifecycle.js";
import type { Rungs } from "../rungs.js";
import { remoteRunLedger } from "./checkpoints.js";
import { remoteGate } from "./gate.js";
import { remoteOperations } from "./operations.js";
import type { ConnectOptions } from "./options.js";
import { Transport } from "./transport.js";

/** A handle on a server. It sends nothing until it is used, so an agent can start while the server is down. */
export async function connect(options: ConnectOptions): Promise<Rungs> {
  const transport = new Transport({ ...options });
  const closing = new AbortController();
  const lifecycle = new Lifecycle({ stopWaiting: () => closing.abort(), release: async () => undefined });
  const sidesOf = (agent: string): AgentSides => {
    const gate = remoteGate(transport, agent, closing.signal);
    return { gate, runs: remoteRunLedger(transport, agent, gate) };
  };
  return handleOver(remoteOperations(transport, closing.signal), sidesOf, lifecycle);
}
