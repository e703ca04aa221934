import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parsePolicy } from "../src/policy/load.js";
import type { Finding } from "./finding.js";
import { againstParsing, bundled } from "./timed-job.js";

const ROWS = 1_000_000;
const BATCH = 10_000;
const MAX_PEAK_MB = 500;

/** True success rates: two that reach the ceiling, and three that keep being tested and change rung. */
const ACTIONS = [
  { name: "order.lookup", success: 0.999 },
  { name: "email.send", success: 0.99 },
  { name: "refund.issue", success: 0.96 },
  { name: "order.cancel", success: 0.92 },
  { name: "address.change", success: 0.85 },
];

const POLICY = `version: 1
agents:
  support:
    actions:
${ACTIONS.map(({ name }) => `      ${name}: { tools: [${name}], effect: reversible }`).join("\n")}
`;

/** Replays a simulated history of a million rows, against parsing the same file and nothing else. */
export async function benchReplay(): Promise<Finding[]> {
  const folder = mkdtempSync(join(tmpdir(), "rungs-bench-"));
  try {
    const files = { CSV: join(folder, "history.csv"), "JSON Lines": join(folder, "history.jsonl") };
    writeHistory(files.CSV, files["JSON Lines"]);
    const policy = join(folder, "policy.json");
    writeFileSync(policy, JSON.stringify(parsePolicy(POLICY)));
    const child = await bundled("replay-child.ts", folder);

    const findings: Finding[] = [];
    for (const [format, file] of Object.entries(files)) {
      const name = `Replay of ${ROWS.toLocaleString("en-US")} rows, ${format}`;
      const sides = { parse: [child, "parse", file], job: [child, "replay", file, policy] };
      findings.push(...(await againstParsing({ name, ...sides, rows: ROWS, max_peak_mb: MAX_PEAK_MB })));
    }
    return findings;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** A call every 30 seconds, in overlapping runs of about four calls. Seven rows in ten have an outcome. */
function writeHistory(csv: string, jsonLines: string): void {
  let seed = 1;
  const random = (): number => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
  writeFileSync(csv, "time,agent,action,outcome,run\n");
  for (let first = 0; first < ROWS; first += BATCH) {
    const rows = Array.from({ length: BATCH }, (_, offset) => {
      const index = first + offset;
      const { name, success } = ACTIONS[Math.floor(random() * ACTIONS.length)] as (typeof ACTIONS)[number];
      return {
        time: new Date(Date.UTC(2026, 0, 1) + index * 30_000).toISOString(),
        agent: "support",
        action: name,
        outcome: random() < 0.3 ? "" : random() < success ? "good" : "bad",
        run: `ticket-${Math.floor(index / 4 + random() * 2)}`,
      };
    });
    appendFileSync(csv, rows.map((row) => `${Object.values(row).join(",")}\n`).join(""));
    appendFileSync(jsonLines, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  }
}
