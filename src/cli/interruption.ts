const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/**
 * For work that starts process groups, which no signal from the terminal reaches. A signal aborts the work, and then
 * ends this process as it would have.
 */
export async function interruptible<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  const interrupt = (name: NodeJS.Signals): void => {
    controller.abort();
    process.kill(process.pid, name);
  };
  for (const name of SIGNALS) process.once(name, interrupt);
  try {
    return await work(controller.signal);
  } finally {
    for (const name of SIGNALS) process.off(name, interrupt);
  }
}
