import { execFile } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { build } from "esbuild";
import type { Finding } from "./finding.js";
import type { Timing } from "./timing.js";

const ROUNDS = 3;
const MAX_RATIO = 3;

/** Bundled as the command is, so that no loader takes part in the time or the memory. */
export async function bundled(name: string, folder: string): Promise<string> {
  const outfile = join(folder, "child.mjs");
  const entryPoints = [fileURLToPath(new URL(name, import.meta.url))];
  const banner = { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' };
  await build({ entryPoints, outfile, banner, bundle: true, platform: "node", format: "esm" });
  return outfile;
}

interface Contest {
  name: string;
  /** Node's arguments for each side, which must both read this many rows. */
  parse: string[];
  job: string[];
  rows: number;
  max_peak_mb: number;
}

/** The quickest round of each side is the one that other work on the machine disturbed least. */
export async function againstParsing({ name, rows, max_peak_mb, ...sides }: Contest): Promise<Finding[]> {
  const parses: Timing[] = [];
  const jobs: Timing[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    parses.push(await time(sides.parse, rows));
    jobs.push(await time(sides.job, rows));
  }
  const parse = Math.min(...parses.map(({ seconds }) => seconds));
  const job = Math.min(...jobs.map(({ seconds }) => seconds));
  const peak = Math.max(...jobs.map(({ peak_mb }) => peak_mb));
  return [
    {
      name: `${name}: time against parsing alone`,
      measured: `${(job / parse).toFixed(2)}× (${job.toFixed(1)} s against ${parse.toFixed(1)} s)`,
      target: `at most ${MAX_RATIO}×`,
      met: job / parse <= MAX_RATIO,
    },
    {
      name: `${name}: peak memory`,
      measured: `${Math.round(peak)} MB`,
      target: `under ${max_peak_mb} MB`,
      met: peak < max_peak_mb,
    },
  ];
}

async function time(args: string[], rows: number): Promise<Timing> {
  const timing: Timing = JSON.parse((await promisify(execFile)(process.execPath, args)).stdout);
  if (timing.rows !== rows) throw new Error(`${args[1]} read ${timing.rows} of ${rows} rows`);
  return timing;
}
