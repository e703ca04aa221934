import { setTimeout as sleep } from "node:timers/promises";

/** Spaces requests evenly, and holds them all back when the endpoint asks for a pause. */
export function openPace(perMinute: number | null) {
  const gap = perMinute === null ? 0 : 60_000 / perMinute;
  let next = 0;
  let queue: Promise<unknown> = Promise.resolve();
  return {
    /** Resolves when a request may go, or as soon as `signal` aborts. */
    turn(signal: AbortSignal): Promise<unknown> {
      queue = queue.then(async () => {
        while (performance.now() < next && !signal.aborted) await rest(next - performance.now(), signal);
        if (!signal.aborted) next = performance.now() + gap;
      });
      return queue;
    },
    pause(ms: number) {
      next = Math.max(next, performance.now() + ms);
    },
  };
}

/** A sleep that `signal` ends early. */
export function rest(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(Math.ceil(ms), undefined, { signal }).catch(() => undefined);
}
