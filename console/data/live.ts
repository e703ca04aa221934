import { notifyManager, type Query } from "@tanstack/react-query";
import { useEffect, useState, useSyncExternalStore } from "react";
import { cache, type Pace, refresh } from "./cache.js";

/** A busy gate records thousands of events a second, so each kind of read rests this long between refreshes. */
const REST_MS = { fast: 700, slow: 4000 };
const RECONNECT_MS = 3000;

function refresher(pace: Pace & keyof typeof REST_MS): () => void {
  let state: "idle" | "busy" | "again" = "idle";
  return async () => {
    const wasIdle = state === "idle";
    state = "again";
    while (wasIdle && state === "again") {
      state = "busy" as typeof state;
      await refresh(pace);
      await new Promise((resolve) => setTimeout(resolve, REST_MS[pace]));
    }
    if (wasIdle) state = "idle";
  };
}

const REFRESHERS = [refresher("fast"), refresher("slow")];

function refreshSoon(): void {
  for (const each of REFRESHERS) each();
}

function onAnyRead(listener: () => void): () => void {
  return cache.getQueryCache().subscribe(notifyManager.batchCalls(listener));
}

/** Whether something on the screen was read once, and could not be read again. */
export function useOutOfDate(): boolean {
  const isStuck = ({ state }: Query): boolean => state.status === "error" && state.data !== undefined;
  return useSyncExternalStore(onAnyRead, () => cache.getQueryCache().findAll({ type: "active" }).some(isStuck));
}

/** Keeps what is shown in step with the ledger, and says whether it is. */
export function useLiveUpdates(): boolean {
  const [connected, setConnected] = useState(true);
  useEffect(() => {
    let stream: EventSource | undefined;
    let timer: number | undefined;
    const stop = (): void => {
      stream?.close();
      clearTimeout(timer);
    };
    // A browser has six connections for a host, so a tab that nobody looks at must not hold one.
    const follow = (): void => {
      stop();
      if (document.hidden) return;
      stream = new EventSource("./v1/events/stream");
      stream.onmessage = refreshSoon;
      stream.onopen = () => {
        setConnected(true);
        // For whatever happened between the first reads and now.
        timer = setTimeout(refreshSoon, REST_MS.fast);
      };
      stream.onerror = () => {
        stop();
        setConnected(false);
        refreshSoon();
        timer = setTimeout(follow, RECONNECT_MS);
      };
    };
    follow();
    document.addEventListener("visibilitychange", follow);
    return () => {
      stop();
      document.removeEventListener("visibilitychange", follow);
    };
  }, []);
  return connected;
}
