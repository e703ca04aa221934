import { useMemo, useSyncExternalStore } from "react";
import { queryText } from "../../src/api/client/transport.js";
import type { ActionRef } from "../../src/api/reports.js";

/** The console's addresses are fragments, so that none of them can collide with a route of the API. */
export interface Place {
  steps: string[];
  query: Record<string, string | undefined>;
}

function address(steps: string[], query: object = {}): string {
  return `#/${steps.map(encodeURIComponent).join("/")}${queryText(query)}`;
}

export const to = {
  ladder: () => address([]),
  action: ({ agent, action, version }: ActionRef) => address(["actions", agent, action, version]),
  inbox: (queue = "held", item?: string) => address(["inbox", queue], { item }),
  log: (query?: object) => address(["log"], query),
  decision: (id: string) => address(["log", id]),
  run: (agent: string, run: string) => address(["runs", agent, run]),
  receipts: () => address(["receipts"]),
  receipt: (id: string) => address(["receipts", id]),
  reviewers: () => address(["reviewers"]),
  scorecard: (query?: object) => address(["scorecard"], query),
  results: () => address(["board"]),
  result: (id: string) => address(["board", id]),
  cycles: (query?: { eval?: string; agent?: string; status?: string }) => address(["cycles"], query),
  cycle: (id: string) => address(["cycles", id]),
  judges: () => address(["judges"]),
  scorer: (of: string, name: string) => address(["judges", of, name]),
  labelling: (query?: { eval?: string; cycle?: string }) => address(["labelling"], query),
  challenges: () => address(["challenges"]),
  challenge: (id: string) => address(["challenges", id]),
  pairs: (challenge: string) => address(["labelling", challenge]),
  policy: (version?: number) => address(version === undefined ? ["policy"] : ["policy", String(version)]),
  tokens: () => address(["tokens"]),
};

function placeOf(hash: string): Place {
  const [, path = "", query] = hash.match(/^#?\/?([^?]*)\??(.*)$/s) ?? [];
  // Unlike decodeURIComponent, this does not throw on an address that was cut short.
  const decode = (step: string): string => new URLSearchParams(`step=${step}`).get("step") ?? "";
  const given = [...new URLSearchParams(query)].filter(([, value]) => value !== "");
  return { steps: path.split("/").filter(Boolean).map(decode), query: Object.fromEntries(given) };
}

function onMove(listener: () => void): () => void {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}

export function usePlace(): Place {
  const hash = useSyncExternalStore(onMove, () => location.hash);
  return useMemo(() => placeOf(hash), [hash]);
}

/** Moves without leaving a step for the Back button. */
export function replacePlace(hash: string): void {
  history.replaceState(null, "", hash);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** Filters live in the address, so that a view can be shared. Undefined removes one. */
export function setQuery(change: Place["query"]): void {
  const { steps, query } = placeOf(location.hash);
  replacePlace(address(steps, { ...query, ...change }));
}
