import { type UseQueryResult, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import type { Challenge } from "../../src/api/challenges.js";
import type { Page, PageQuery } from "../../src/api/common.js";
import type { Decision } from "../../src/api/decisions.js";
import type { Eval } from "../../src/api/evals.js";
import type { QueueSizes } from "../../src/api/reports.js";
import type { Standing } from "../../src/api/standings.js";
import type { Pace } from "./cache.js";
import { api } from "./http.js";

const PAGE_SIZE = 30;
/** A search reads a part of the ledger at a time. After this many empty parts, the reader decides whether to go on. */
const MAX_EMPTY_PAGES = 20;

function untilItWorks({ state }: { state: { status: string; data: unknown } }): number | false {
  return state.status === "error" && state.data !== undefined && 3000;
}

/** `key` must hold all that `read` depends on. */
export function useRead<Data>(key: unknown[], read: () => Promise<Data>, pace: Pace = "fast"): UseQueryResult<Data> {
  return useQuery({
    queryKey: key,
    queryFn: read,
    meta: { pace },
    refetchInterval: untilItWorks,
    staleTime: pace === "never" ? Infinity : 0,
  });
}

export interface List<Item> extends Pick<UseQueryResult<Item[]>, "data" | "error"> {
  refetch(): unknown;
  /** Null at the end. */
  more: (() => void) | null;
  loadingMore: boolean;
}

export function useList<Query extends PageQuery, Item>(
  name: string,
  list: (query?: Query) => Promise<Page<Item>>,
  query: NoInfer<Query>,
  pace: Pace = "fast",
): List<Item> {
  const { data, error, refetch, hasNextPage, fetchNextPage, isFetchingNextPage } = useInfiniteQuery({
    queryKey: ["list", name, query],
    meta: { pace },
    refetchInterval: untilItWorks,
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }: Page<Item>) => next,
    async queryFn({ pageParam }) {
      let page = await list({ limit: PAGE_SIZE, ...query, after: pageParam });
      for (let empty = 1; page.items.length === 0 && page.next !== null && empty < MAX_EMPTY_PAGES; empty++)
        page = await list({ limit: PAGE_SIZE, ...query, after: page.next });
      return page;
    },
  });
  return {
    data: data?.pages.flatMap(({ items }) => items),
    error,
    refetch,
    more: hasNextPage ? () => void fetchNextPage() : null,
    loadingMore: isFetchingNextPage,
  };
}

export function useQueueSizes(): UseQueryResult<QueueSizes> {
  return useRead(["queues"], api.getQueueSizes);
}

/** Every version of one action. */
export function useStandings(agent: string, action: string): UseQueryResult<Standing[]> {
  return useRead(
    ["standings", agent, action],
    async () => (await api.listStandings({ agent, action, limit: 1000 })).items,
    "slow",
  );
}

/** The bar's `min_review` for a call's action, in milliseconds. */
export function useMinReview({ agent, action }: Decision): number {
  const read = async (): Promise<number> =>
    action === null ? 0 : ((await api.listStandings({ agent, action, limit: 1 })).items[0]?.bar.min_review_ms ?? 0);
  return useRead(["min_review", agent, action], read, "slow").data ?? 0;
}

export function useEvals(): UseQueryResult<Eval[]> {
  return useRead(["evals"], async () => (await api.listEvals()).items, "slow");
}

export function useOpenChallenges(): Challenge[] {
  return useRead(["open challenges"], () => api.listChallenges({ open: true }), "slow").data?.items ?? [];
}

export function useLabelsWaiting(): number {
  return useEvals().data?.reduce((sum, { awaiting_labels }) => sum + awaiting_labels, 0) ?? 0;
}
