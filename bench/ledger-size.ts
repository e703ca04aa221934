import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { withProgress } from "../src/cli/terminal/progress.js";
import { number } from "../src/cli/terminal/words.js";
import type { Finding } from "./finding.js";
import { Traffic } from "./traffic.js";

const SMALL = 10_000;
const LARGE = 1_000_000;
const MAX_RATIO = 1.3;

/** Alone, a decision is mostly one sync to disk. In a batch the sync is shared, so the look-ups show. */
const LOADS = [
  { name: "one at a time", runs: 1, rounds: 100 },
  { name: "32 at once", runs: 32, rounds: 12 },
];

/** Times the same decisions on a small and a large ledger, in turns, so that noise falls on both alike. */
export async function benchLedgerSize(): Promise<Finding[]> {
  const folder = mkdtempSync(join(tmpdir(), "rungs-bench-"));
  const opened: Traffic[] = [];
  const grown = async (events: number): Promise<Traffic> => {
    const traffic = await Traffic.start(join(folder, `${opened.length}.db`));
    opened.push(traffic);
    await withProgress(`Writing ${number(events)} events`, (onProgress) => traffic.growTo(events, onProgress));
    return traffic;
  };
  try {
    const large = await grown(LARGE);
    const findings: Finding[] = [];
    // Measuring adds events, so each load gets a small ledger of its own.
    for (const load of LOADS) findings.push(await compare(await grown(SMALL), large, load));
    return findings;
  } finally {
    for (const traffic of opened) await traffic.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

async function compare(small: Traffic, large: Traffic, load: (typeof LOADS)[number]): Promise<Finding> {
  const onSmall: number[] = [];
  const onLarge: number[] = [];
  const turns: [Traffic, number[]][] = [
    [small, onSmall],
    [large, onLarge],
  ];
  for (let round = 0; round < load.rounds; round++) {
    for (const [traffic, times] of turns) times.push(await traffic.serve(load.runs));
    turns.reverse();
  }
  const ratio = median(onLarge) / median(onSmall);
  return {
    name: `A decision on ${number(LARGE)} events against ${number(SMALL)}, ${load.name}`,
    measured: `${ratio.toFixed(2)}× (${median(onLarge).toFixed(2)} ms against ${median(onSmall).toFixed(2)} ms)`,
    target: `at most ${MAX_RATIO}×`,
    met: ratio <= MAX_RATIO,
  };
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}
