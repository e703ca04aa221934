import { once } from "node:events";
import { createReadStream, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { parse } from "csv-parse";
import { replayHistory } from "../src/features/replay/replay.js";
import type { Policy } from "../src/policy/policy.js";
import { printTiming } from "./timing.js";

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

await printTiming(job === "replay" ? replay : file.endsWith(".csv") ? parseCsv : parseJsonLines);
