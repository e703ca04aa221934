import { useEffect, useRef } from "react";

/** Returns a reader of how many seconds the caller has been on the screen. Time in a hidden tab is not review time. */
export function useTimeInView(): () => number {
  const clock = useRef<{ past: number; since: number | null }>({ past: 0, since: null });
  useEffect(() => {
    const note = (): void => {
      clock.current = { past: elapsed(clock.current), since: document.hidden ? null : performance.now() };
    };
    note();
    document.addEventListener("visibilitychange", note);
    return () => document.removeEventListener("visibilitychange", note);
  }, []);
  return () => elapsed(clock.current) / 1000;
}

function elapsed({ past, since }: { past: number; since: number | null }): number {
  return past + (since === null ? 0 : performance.now() - since);
}
