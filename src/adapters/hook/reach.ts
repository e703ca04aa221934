import { readText } from "./files.js";
import { refuse, refuseMismatch } from "./options.js";
import type { Setting } from "./setting.js";
import type { Reached } from "./visit.js";

export async function reach({ place, options }: Setting): Promise<Reached> {
  refuseMismatch(place, options);
  if (place.url !== undefined) return connectTo(place.url, options);
  return (await import("./own-ledger.js")).openOwnLedger(place.db, options);
}

async function connectTo(url: string, { agent, version, tokenFile }: Setting["options"]): Promise<Reached> {
  const token = tokenFile === undefined ? process.env.RUNGS_TOKEN : readText(tokenFile);
  if (!token) refuse("Give the agent's token in RUNGS_TOKEN, or with --token-file.");
  const { Transport } = await import("../../api/client/transport.js");
  const { remoteGate } = await import("../../api/client/gate.js");
  const { lightFetch } = await import("./light-fetch.js");
  const gate = remoteGate(new Transport({ url, token, retries: 2 }, lightFetch), agent, new AbortController().signal);
  return { agent: { ...gate, decide: (call) => gate.decide({ ...call, version }) }, close: async () => undefined };
}
