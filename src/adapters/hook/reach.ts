import { RungsError } from "../../api/errors.js";
import { readText } from "./files.js";
import type { Setting } from "./setting.js";
import type { Reached } from "./visit.js";

export function reach({ place, options }: Setting): Promise<Reached> {
  return place.url === undefined ? openLedger(place.db, options) : connectTo(place.url, options);
}

async function openLedger(db: string, options: Setting["options"]): Promise<Reached> {
  if (options.tokenFile !== undefined) throw new RungsError("invalid_input", "--token-file goes with --url.");
  return (await import("./own-ledger.js")).openOwnLedger(db, options);
}

async function connectTo(url: string, { agent, version, by, tokenFile }: Setting["options"]): Promise<Reached> {
  if (by !== undefined) throw new RungsError("invalid_input", "--by does not go with a server.");
  const token = tokenFile === undefined ? process.env.RUNGS_TOKEN : readText(tokenFile);
  if (!token) throw new RungsError("invalid_input", "Give the agent's token in RUNGS_TOKEN, or with --token-file.");
  const { Transport } = await import("../../api/client/transport.js");
  const { remoteGate } = await import("../../api/client/gate.js");
  const { lightFetch } = await import("./light-fetch.js");
  const gate = remoteGate(new Transport({ url, token, retries: 2 }, lightFetch), agent, new AbortController().signal);
  return { agent: { ...gate, decide: (call) => gate.decide({ ...call, version }) }, close: async () => undefined };
}
