// One timed job in a process of its own, so that the peak memory is that job's alone.
import { once } from "node:events";
import { createReadStream, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { parse } from "csv-parse";
import { replayHistory } from "../src/features/replay/replay.js";
import type { Policy } from "../src/policy/policy.js";

export interface Timing {
  rows: number;
  seconds: number;
  peak_mb: number;
}

const [job = "", file = "", policyFile = ""] = process.argv.slice(2);

// Events, not `for await`, and lists, not objects: the fastest plain way to parse is the fairest measure.
async function parseCsv(): Promise<number> {
  let rows = 0;
  const parser = createReadStream(file).pipe(parse());
  parser.on("data", () => rows++);
  await once(parser, "end");
  return rows - 1;
}

async function parseJsonLines(): Promise<number> {
  let rows = 0;
  const lines = createInterface({ input: createReadStream(file) });
  lines.on("line", (line) => {
    if (JSON.parse(line) !== null) rows++;
  });
  await once(lines, "close");
  return rows;
}

async function replay(): Promise<number> {
  const policy: Policy = JSON.parse(readFileSync(policyFile, "utf8"));
  return (await replayHistory(file, policy)).rows;
}

const started = performance.now();
const rows = await (job === "replay" ? replay() : file.endsWith(".csv") ? parseCsv() : parseJsonLines());
const seconds = (performance.now() - started) / 1000;
const timing: Timing = { rows, seconds, peak_mb: (process.resourceUsage().maxRSS * 1024) / 1e6 };
console.log(JSON.stringify(timing));
