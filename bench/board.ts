import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { coverages } from "./board-coverage.js";
import type { Finding } from "./finding.js";
import { type Random, seeded } from "./ladder-trials.js";
import { againstParsing, bundled } from "./timed-job.js";

const BYTES = 500_000_000;
const TRIALS = 8;
const POLICY = fileURLToPath(new URL("../examples/airline/rungs.yaml", import.meta.url));

export async function benchBoard(): Promise<Finding[]> {
  const folder = mkdtempSync(join(tmpdir(), "rungs-bench-"));
  try {
    const file = join(folder, "results.json");
    const rows = writeResults(file);
    const child = await bundled("board-child.ts", folder);
    return await againstParsing({
      name: `The board on 500 MB of τ-bench, ${rows.toLocaleString("en-US")} trials`,
      parse: [child, "parse", file],
      job: [child, "board", file, POLICY],
      rows,
      max_peak_mb: 400,
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export async function benchBoardCoverage(): Promise<Finding[]> {
  const sizes = [10, 20, 50, 200];
  const found = coverages(sizes, 2000);
  return sizes.map((size) => {
    const { share, suite, figure } = found
      .filter(({ tasks }) => tasks === size)
      .reduce((worst, next) => (next.share < worst.share ? next : worst));
    return {
      name: `The lowest coverage of a 95% interval over ${size} tasks`,
      measured: `${(100 * share).toFixed(1)}% (${figure}, ${suite})`,
      target: "at least 93%",
      met: share >= 0.93,
    };
  });
}

function writeResults(file: string): number {
  const random = seeded(31);
  let rows = 0;
  for (let bytes = 0; bytes < BYTES; rows += TRIALS) {
    const runs = Array.from({ length: TRIALS }, (_, trial) => simulatedRun(rows / TRIALS, trial, random));
    const text = `${rows === 0 ? "[" : ","}${JSON.stringify(runs).slice(1, -1)}`;
    appendFileSync(file, text);
    bytes += text.length;
  }
  appendFileSync(file, "]");
  return rows;
}

/** Shaped like the airline file's runs: a long system prompt, talk, six calls, and a pass less than half the time. */
function simulatedRun(task_id: number, trial: number, random: Random): object {
  const words = (count: number): string =>
    Array.from({ length: count }, () => Math.floor(random() * 1e7).toString(36)).join(" ");
  const booking = { user_id: `user_${task_id}`, payment_methods: [{ payment_id: "certificate_1", amount: 250 }] };
  const calls = [
    ...Array.from({ length: 5 }, () => ({ name: "get_reservation_details", args: { reservation_id: words(1) } })),
    { name: "book_reservation", args: booking },
  ];
  const turns = calls.flatMap(({ name, args }, index) => [
    { role: "user", content: words(20) },
    {
      role: "assistant",
      content: null,
      tool_calls: [{ id: `call_${index}`, type: "function", function: { name, arguments: JSON.stringify(args) } }],
    },
    { role: "tool", tool_call_id: `call_${index}`, name, content: JSON.stringify({ details: words(120) }) },
    { role: "assistant", content: words(50) },
  ]);
  return {
    task_id,
    trial,
    reward: Number(random() < 0.42),
    info: {
      task: { instruction: `Book flight ${task_id}.`, actions: [{ name: "book_reservation", kwargs: booking }] },
    },
    traj: [{ role: "system", content: "Follow the airline's rules. ".repeat(220) }, ...turns],
  };
}
