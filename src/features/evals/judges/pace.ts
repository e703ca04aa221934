import { pause } from "../../../api/pause.js";

/** Spaces requests evenly, and holds them all back when the endpoint asks for a pause. */
export function openPace(perMinute: number | null) {
  const gap = perMinute === null ? 0 : 60_000 / perMinute;
  let next = 0;
  let queue: Promise<unknown> = Promise.resolve();
  return {
    /** Resolves when a request may go, or as soon as `signal` aborts. */
    turn(signal: AbortSignal): Promise<unknown> {
      queue = queue.then(async () => {
        while (performance.now() < next && !signal.aborted) await pause(Math.ceil(next - performance.now()), signal);
        if (!signal.aborted) next = performance.now() + gap;
      });
      return queue;
    },
    holdBack(ms: number) {
      next = Math.max(next, performance.now() + ms);
    },
  };
}
