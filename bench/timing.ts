export interface Timing {
  rows: number;
  seconds: number;
  peak_mb: number;
}

/** For one job in a process of its own, so that the peak memory is that job's alone. */
export async function printTiming(job: () => Promise<number>): Promise<void> {
  const started = performance.now();
  const rows = await job();
  const seconds = (performance.now() - started) / 1000;
  const timing: Timing = { rows, seconds, peak_mb: (process.resourceUsage().maxRSS * 1024) / 1e6 };
  console.log(JSON.stringify(timing));
}
