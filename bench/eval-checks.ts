import { execFile } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import type { EvalCycle } from "../src/api/evals.js";
import { COMMAND } from "./built.js";
import type { Finding } from "./finding.js";

const ITEMS = 100_000;
const BATCH = 1000;
const FLAWED_EVERY = 1000;
const MAX_PEAK_MB = 300;
const PEAK_AT_EXIT = `process.on("exit", () => console.error(process.resourceUsage().maxRSS));`;

const POLICY = `version: 1
bars:
  default:
    scores: { structure: { share: 1 }, banned: { count: 0 }, headline: { share: 1 } }
agents:
  newsroom:
    actions:
      publish: { tools: [publish], effect: reversible }
evals:
  news:
    agent: newsroom
    action: publish
    sample: { by: desk }
    checks:
      structure:
        schema:
          type: object
          required: [title, body, tags]
          properties:
            title: { type: string }
            body: { type: string, minLength: 100 }
            tags: { type: array, items: { type: string } }
      banned: { phrases: [delve, "it's worth noting", game changer, in conclusion, tapestry] }
      headline: { expr: "size(item.title) <= 80 && size(item.tags) > 0" }
`;

/** The built command scores a file of simulated articles, of about 2 KB each, with three kinds of check. */
export async function benchEvalChecks(): Promise<Finding[]> {
  const folder = mkdtempSync(join(tmpdir(), "rungs-bench-"));
  const rungs = (...args: string[]) =>
    promisify(execFile)(process.execPath, ["--require", "./peak.cjs", COMMAND, ...args, "--db", "rungs.db"], {
      cwd: folder,
    });
  try {
    const file = join(folder, "items.jsonl");
    writeItems(file);
    writeFileSync(join(folder, "rungs.yaml"), POLICY);
    writeFileSync(join(folder, "peak.cjs"), PEAK_AT_EXIT);
    await rungs("apply");
    const started = performance.now();
    const { stdout, stderr } = await rungs(
      "eval",
      "news",
      file,
      "--cycle",
      new Date().toISOString().slice(0, 10),
      "--json",
    );
    const seconds = (performance.now() - started) / 1000;
    const { scores }: EvalCycle = JSON.parse(stdout);
    if (scores.length !== 3 || scores.some(({ scored, failed }) => scored !== ITEMS || failed !== ITEMS / FLAWED_EVERY))
      throw new Error(`The checks did not find the flaws that were planted: ${JSON.stringify(scores)}`);
    const peak = (Number(stderr) * 1024) / 1e6;
    return [
      {
        name: `Mechanical checks of ${ITEMS.toLocaleString("en-US")} items: peak memory`,
        measured: `${Math.round(peak)} MB (a file of ${Math.round(statSync(file).size / 1e6)} MB, in ${seconds.toFixed(1)} s)`,
        target: `under ${MAX_PEAK_MB} MB`,
        met: peak < MAX_PEAK_MB,
      },
    ];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** One item in a thousand fails each check. */
function writeItems(file: string): void {
  const prose = "The council’s vote on the harbour plan was put off until spring, two members said. ".repeat(23);
  for (let first = 0; first < ITEMS; first += BATCH) {
    const lines = Array.from({ length: BATCH }, (_, offset) => {
      const index = first + offset;
      const flaw = index % FLAWED_EVERY;
      return JSON.stringify({
        id: `article-${index}`,
        desk: ["news", "sport", "arts", "money"][index % 4],
        title: flaw === 0 ? "Long ".repeat(20) : `Story ${index}`,
        body: `${index}. ${prose}${flaw === 1 ? "It’s worth noting." : ""}`,
        tags: [flaw === 2 ? 7 : "harbour"],
      });
    });
    appendFileSync(file, `${lines.join("\n")}\n`);
  }
}
