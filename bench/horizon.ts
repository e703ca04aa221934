import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { measureHorizons } from "../src/features/horizon/horizon.js";
import type { FittedAgent } from "../src/features/horizon/report.js";
import type { TimedRun } from "../src/features/horizon/runs.js";
import { COMMAND } from "./built.js";
import type { Finding } from "./finding.js";
import { type Random, seeded } from "./ladder-trials.js";

const DRAWS = "1000";
const ROUNDS = 3;
const TRUE_MINUTES = 30;
const SCRIPT = fileURLToPath(new URL("horizon.py", import.meta.url));

type Shape = [families: number, tasks: number, runs: number];

/** Rungs fits each distinct length once, so the second shape is its worst. */
const TIMED: Record<string, Shape> = { "500 tasks": [100, 5, 20], "10,000 tasks": [10_000, 1, 1] };
const COVERED: Record<string, Shape> = {
  "24 families of 3 tasks, 4 runs each": [24, 3, 4],
  "60 lone runs": [60, 1, 1],
};

/** Lengths and families' difficulties are symmetric about the horizon, so that its true value is known. */
function simulate([families, tasks, runs]: Shape, random: Random): TimedRun[] {
  const within = (reach: number): number => reach * (2 * random() - 1);
  return Array.from({ length: families }).flatMap((_, family) => {
    const [typical, difficulty] = [within(5), within(1.5)];
    return Array.from({ length: tasks }).flatMap((_, task) => {
      const doublings = typical + within(1);
      const success = 1 / (1 + Math.exp(0.7 * doublings + difficulty));
      const names = { family: `f${family}`, task: `t${family}-${task}`, minutes: TRUE_MINUTES * 2 ** doublings };
      return Array.from({ length: runs }, (): TimedRun => ({ ...names, outcome: random() < success ? "good" : "bad" }));
    });
  });
}

/** The whole command, both curves included, against scikit-learn's logistic fits alone. */
export async function benchHorizon(): Promise<Finding[]> {
  const python = process.env.RUNGS_BENCH_PYTHON || "python3";
  if (spawnSync(python, ["-c", "import sklearn"]).status !== 0) {
    const measured = "not measured: set RUNGS_BENCH_PYTHON to a Python with scikit-learn";
    return [{ name: "Horizon against scikit-learn", measured, target: "at most 1×", met: false }];
  }
  const folder = mkdtempSync(join(tmpdir(), "rungs-bench-"));
  try {
    return Object.entries(TIMED).flatMap(([name, shape]) => {
      const file = join(folder, "runs.csv");
      const rows = simulate(shape, seeded(1)).map(
        ({ family, task, minutes, outcome }) =>
          `simulated,${family},${task},${minutes},${Number(outcome === "good")}\n`,
      );
      writeFileSync(file, `agent,family,task,human_minutes,outcome\n${rows.join("")}`);
      return race(`Horizon of 10,000 runs of ${name}`, python, file);
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function race(name: string, python: string, file: string): Finding[] {
  // One thread each. At this size more threads only slow scikit-learn down.
  const options = {
    encoding: "utf8",
    env: { ...process.env, OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" },
  } as const;
  const round = () => {
    const started = performance.now();
    const printed = execFileSync(process.execPath, [COMMAND, "horizon", file, "--draws", DRAWS, "--json"], options);
    const seconds = (performance.now() - started) / 1000;
    const ours: FittedAgent = JSON.parse(printed).agents[0];
    const theirs: Record<"seconds" | "minutes" | "low" | "high", number> & { version: string } = JSON.parse(
      execFileSync(python, [SCRIPT, file, DRAWS], options),
    );
    return { seconds, ours: ours.p50, theirs, ratio: seconds / theirs.seconds };
  };
  const rounds = Array.from({ length: ROUNDS }, round).sort((a, b) => a.ratio - b.ratio);
  const { seconds, ours, theirs, ratio } = rounds[(ROUNDS - 1) / 2] as ReturnType<typeof round>;
  const spelt = ({ minutes, low, high }: typeof theirs | typeof ours): string =>
    `${minutes.toFixed(2)} (${low?.toFixed(1)} to ${high?.toFixed(1)})`;
  return [
    {
      name: `${name}: time`,
      measured: `${ratio.toFixed(2)}× (${seconds.toFixed(2)} s against ${theirs.seconds.toFixed(2)} s)`,
      target: `at most 1× scikit-learn ${theirs.version}`,
      met: ratio <= 1,
    },
    {
      name: `${name}: minutes`,
      measured: `${spelt(ours)} against ${spelt(theirs)}`,
      target: "estimates within 0.5%",
      met: Math.abs(ours.minutes / theirs.minutes - 1) <= 0.005,
    },
  ];
}

/** How often the interval of the 50% horizon holds the true one. */
export async function benchHorizonCoverage(): Promise<Finding[]> {
  const random = seeded(2);
  return Object.entries(COVERED).map(([name, shape]) => {
    const agents = Array.from({ length: 1000 }, (_, index) => ({
      agent: String(index),
      runs: simulate(shape, random),
    }));
    const found = measureHorizons({ agents }).agents.flatMap(({ p50 }) => p50 ?? []);
    const held = found.filter(({ low, high }) => (low ?? 0) <= TRUE_MINUTES && TRUE_MINUTES <= (high ?? Infinity));
    const share = held.length / found.length;
    const measured = `${(share * 100).toFixed(1)}% of ${found.length}`;
    return { name: `Horizon's 95% interval holds, ${name}`, measured, target: "at least 93%", met: share >= 0.93 };
  });
}
