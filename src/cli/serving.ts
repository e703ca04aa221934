export const DEFAULT_PORT = 7864;

/** Never let go: a second signal must not cut the drain short. */
export function stopSignal(): Promise<unknown> {
  return new Promise((resolve) => process.on("SIGTERM", resolve).on("SIGINT", resolve));
}
