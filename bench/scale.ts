import { execFileSync } from "node:child_process";
import { COMMAND, LIBRARY } from "./built.js";
import type { Finding } from "./finding.js";
import { ACTIONS_PER_AGENT, agentName, fleetOf } from "./scale/fleet.js";
import { ledgersIn, type Sized, type Sizes } from "./scale/ledgers.js";
import { withScratch } from "./scratch.js";
import { Traffic } from "./traffic.js";
import { inTurns, median } from "./turns.js";

const MOST = 1.5;
const AGENT = agentName(7);

/** Alone, a decision is mostly one sync to disk. In a batch the sync is shared, so the look-ups show. */
const LOADS = [
  { name: "one at a time", runs: 1, rounds: 100 },
  { name: "32 at once", runs: 32, rounds: 20 },
];

const START_UP = `const { open } = await import(${JSON.stringify(LIBRARY)});
  const rungs = await open({ db: process.argv[1], policy: process.argv[2] });
  const { verdict } = await rungs.agent("${AGENT}").decide({ tool: "send_email_0", args: { at: Date.now() } });
  await rungs.close();
  if (verdict !== "shadow") throw new Error(verdict);`;

const startUp = (...paths: string[]): string[] => ["--input-type=module", "--eval", START_UP, ...paths];
const status = (db: string, ...names: string[]): string[] => [COMMAND, "status", ...names, "--db", db];

/** Each is the arguments of a new Node process. */
const PROCESSES: { name: string; args(ledger: Sized): string[] }[] = [
  { name: "Start-up and a first decision", args: ({ db }) => startUp(db) },
  { name: "Start-up with the policy's file, and a first decision", args: ({ db, policy }) => startUp(db, policy) },
  { name: "`status` of one action", args: ({ db }) => status(db, AGENT, `${AGENT}.issue_refund_0`) },
  { name: "`status` of one agent", args: ({ db }) => status(db, AGENT) },
  { name: "`status`, which shows 1,000 actions", args: ({ db }) => status(db) },
  { name: "`status --limit 10000`", args: ({ db }) => status(db, "--limit", "10000") },
];

/** Ten times the events and the actions. RUNGS_BENCH_LEDGERS names a folder that keeps the ledgers between runs. */
export function benchScale(): Promise<Finding[]> {
  return withScratch(async (scratch) => {
    const ledgers = await ledgersIn(process.env.RUNGS_BENCH_LEDGERS ?? scratch);
    return [...(await compareDecisions(ledgers)), ...(await compareProcesses(ledgers))];
  });
}

async function compareDecisions(ledgers: Sizes<Sized>): Promise<Finding[]> {
  const [usual, large] = [await warmed(ledgers.usual), await warmed(ledgers.large)];
  try {
    const findings: Finding[] = [];
    for (const { name, runs, rounds } of LOADS) {
      const times: Sizes<number[]> = { usual: [], large: [] };
      for (let round = 0; round < rounds; round++) {
        times.usual.push(await usual.serve(runs));
        times.large.push(await large.serve(runs));
      }
      findings.push(finding(`A decision, ${name}`, { usual: median(times.usual), large: median(times.large) }));
    }
    return findings;
  } finally {
    await Promise.all([usual.close(), large.close()]);
  }
}

/** Once every action has been called, as in a process that has been up for a while. */
async function warmed({ db, agents }: Sized): Promise<Traffic> {
  const traffic = await Traffic.join(db, fleetOf(agents));
  for (let agent = 0; agent < agents; agent++) await traffic.serve(ACTIONS_PER_AGENT / 2);
  return traffic;
}

async function compareProcesses(ledgers: Sizes<Sized>): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { name, args } of PROCESSES) {
    const run = (ledger: Sized) => () =>
      execFileSync(process.execPath, args(ledger), { stdio: ["ignore", "ignore", "inherit"] });
    const costs = await inTurns({ usual: run(ledgers.usual), large: run(ledgers.large) }, { warmUps: 1, rounds: 5 });
    const quickest = (size: keyof typeof costs): number => Math.min(...costs[size].map(({ wall }) => wall));
    findings.push(finding(name, { usual: quickest("usual"), large: quickest("large") }));
  }
  return findings;
}

function finding(name: string, { usual, large }: Sizes<number>): Finding {
  const ms = (time: number): string => `${time.toFixed(time < 10 ? 2 : 0)} ms`;
  return {
    name: `${name}, at ten times the size`,
    measured: `${(large / usual).toFixed(2)}× (${ms(large)} against ${ms(usual)})`,
    target: `at most ${MOST}×`,
    met: large / usual <= MOST,
  };
}
