import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { RungsError } from "../../src/api/errors.js";

export const SESSION_KEY = ["session"];

/** How soon a read follows the ledger. `slow` is for what costs the server more, and `never` for what cannot change. */
export type Pace = "fast" | "slow" | "never";

export function hasCode(error: unknown, ...codes: RungsError["code"][]): error is RungsError {
  return error instanceof RungsError && codes.includes(error.code);
}

function doubtSession(error: unknown, ...codes: RungsError["code"][]): void {
  if (hasCode(error, ...codes)) void cache.invalidateQueries({ queryKey: SESSION_KEY });
}

export const cache: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: (error) => doubtSession(error, "unauthenticated") }),
  mutationCache: new MutationCache({
    // Another tab may have begun a new session, which has another CSRF token.
    onError: (error) => doubtSession(error, "unauthenticated", "forbidden"),
    onSettled: () => void refresh("fast", "slow"),
  }),
  defaultOptions: {
    // The server may be on this very machine, whatever the browser thinks of the network.
    queries: {
      networkMode: "always",
      retry: (failures, error) => failures < 1 && hasCode(error, "unreachable", "overloaded", "store_unavailable"),
    },
    mutations: { networkMode: "always" },
  },
});

export function refresh(...paces: Pace[]): Promise<void> {
  return cache.invalidateQueries({ predicate: ({ meta }) => paces.includes(meta?.pace as Pace) });
}
