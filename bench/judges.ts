import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Dial } from "../src/api/eval-definitions.js";
import { openModel } from "../src/features/evals/judges/model.js";
import { openPanel } from "../src/features/evals/judges/panel.js";
import { startModels } from "../test/support/models.js";
import type { Finding } from "./finding.js";

const [ITEMS, CONCURRENCY, LATENCY_MS] = [400, 8, 250];
const TARGET = 1.2;

const DIALS: Dial[] = [
  { name: "tone & voice", kind: "rubric", rubric: "1 is curt, and 5 is warm.", scale: 5, pass: 4 },
  { name: "groundedness", kind: "groundedness", sources: "sources", rubric: null, pass: 1 },
];

/** Two judges on a scripted model, with a budget and the cache on disk. */
export async function benchJudges(): Promise<Finding[]> {
  const models = await startModels(() => ({ scores: { "tone & voice": 4, groundedness: 0.75 } }), {
    latency: LATENCY_MS,
  });
  const cache = mkdtempSync(join(tmpdir(), "rungs-bench-"));
  try {
    const limits = { concurrency: CONCURRENCY, price: { input: 3, output: 15 } };
    const judges = [models.judge("anthropic", limits), models.judge("openai", limits)];
    // Before the clock starts: tsx takes seconds to load the SDKs, several times what Node itself takes.
    await Promise.all(
      judges.map((judge) => openModel(judge).ask({ system: "", user: "", schema: { type: "object" } })),
    );
    const start = performance.now();
    const panel = await openPanel({ judges, budget: 2, cycle: "bench", seed: "bench", cache });
    const sources = new Map([["groundedness", Array(5).fill("The river rose on Monday. ".repeat(40))]]);
    const scores = await Promise.all(
      Array.from({ length: ITEMS }, (_, place) =>
        panel.score({ text: `Report ${place}. ${"The river rose. ".repeat(200)}`, sources }, DIALS),
      ),
    );
    await panel.close();
    const ratio = (performance.now() - start) / (Math.ceil(ITEMS / CONCURRENCY) * LATENCY_MS);
    const scored = scores.filter((dials) => dials.every(({ value }) => value !== null)).length;
    const peak = Math.max(...models.peak.values());
    return [
      {
        name: `Judging ${ITEMS} items, ${CONCURRENCY} at once for each of 2 judges, at ${LATENCY_MS} ms a reply`,
        measured: `${ratio.toFixed(2)}× the ideal, ${scored} scored, at most ${peak} at once`,
        target: `at most ${TARGET}×`,
        met: ratio <= TARGET && scored === ITEMS && peak <= CONCURRENCY,
      },
    ];
  } finally {
    await models.close();
    rmSync(cache, { recursive: true });
  }
}
