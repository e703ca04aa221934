import { createReadStream } from "node:fs";
import { JSONParser } from "@streamparser/json";
import { buildBoard } from "../src/features/board/board.js";
import { readPolicy } from "../src/policy/load.js";
import { printTiming } from "./timing.js";

const [job = "", file = "", policyFile = ""] = process.argv.slice(2);

async function parse(): Promise<number> {
  let runs = 0;
  const parser = new JSONParser({ paths: ["$.*"], keepStack: false });
  parser.onValue = () => void runs++;
  for await (const chunk of createReadStream(file)) parser.write(chunk);
  return runs;
}

async function board(): Promise<number> {
  const report = await buildBoard([file], { policy: await readPolicy(policyFile), queueSize: 20, now: Date.now() });
  return report.overall.trials;
}

await printTiming(job === "board" ? board : parse);
