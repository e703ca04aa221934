import { table } from "../src/cli/terminal/layout.js";
import { print } from "../src/cli/terminal/print.js";
import { toned } from "../src/cli/terminal/text.js";
import { benchBoard, benchBoardCoverage } from "./board.js";
import { benchChallenges } from "./challenges.js";
import { benchCheckpoints } from "./checkpoints.js";
import { benchConsole } from "./console.js";
import { benchEmbedded } from "./embedded.js";
import { benchEvalChecks } from "./eval-checks.js";
import { benchFalsePasses } from "./false-passes.js";
import type { Finding } from "./finding.js";
import { benchHook } from "./hook.js";
import { benchHorizon, benchHorizonCoverage } from "./horizon.js";
import { benchJudges } from "./judges.js";
import { benchBars, benchLadder } from "./ladder.js";
import { benchMcp } from "./mcp.js";
import { benchReplay } from "./replay.js";
import { benchReviewers } from "./reviewers.js";
import { benchScale } from "./scale.js";
import { benchScorecard } from "./scorecard.js";
import { benchServer, benchServerMemory } from "./server.js";
import { benchVerdict } from "./verdict.js";
import { benchVerify } from "./verify.js";

const BENCHMARKS = new Map<string, () => Promise<Finding[]>>([
  ["ladder", benchLadder],
  ["bars", benchBars],
  ["reviewers", benchReviewers],
  ["replay", benchReplay],
  ["board", benchBoard],
  ["board-coverage", benchBoardCoverage],
  ["horizon", benchHorizon],
  ["horizon-coverage", benchHorizonCoverage],
  ["console", benchConsole],
  ["scale", benchScale],
  ["scorecard", benchScorecard],
  ["hook", benchHook],
  ["mcp", benchMcp],
  ["judges", benchJudges],
  ["eval-checks", benchEvalChecks],
  ["false-passes", benchFalsePasses],
  ["challenges", benchChallenges],
  ["checkpoints", benchCheckpoints],
  ["verdict", benchVerdict],
  ["verify", benchVerify],
  ["embedded", benchEmbedded],
  ["server", benchServer],
  ["server-memory", benchServerMemory],
]);

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !BENCHMARKS.has(name));
if (unknown !== undefined) {
  print(
    [`error: There is no benchmark "${unknown}". There are: ${[...BENCHMARKS.keys()].join(", ")}.`],
    process.stderr,
  );
  process.exit(2);
}

const findings: Finding[] = [];
for (const [name, run] of BENCHMARKS) {
  if (asked.length > 0 && !asked.includes(name)) continue;
  print([`Running ${name}...`], process.stderr);
  findings.push(...(await run()));
}

const rows = findings.map(({ name, measured, target, met }) => ({
  cells: [met ? toned("green", "met") : toned("red", "MISSED"), name, measured, target],
}));
print(table(["", "FINDING", "MEASURED", "TARGET"], rows));
if (findings.some(({ met }) => !met)) process.exitCode = 1;
