import { join } from "node:path";
import { withProgress } from "../src/cli/terminal/progress.js";
import { number } from "../src/cli/terminal/words.js";
import { chainHash, contentDigest, GENESIS_HASH } from "../src/ledger/chain.js";
import { DatabaseSync } from "../src/store/sqlite-binding.js";
import { builtLibrary } from "./built.js";
import type { Finding } from "./finding.js";
import { withScratch } from "./scratch.js";
import { Traffic } from "./traffic.js";
import { inTurns, medianCost } from "./turns.js";

const EVENTS = 30_000;
const TURNS = { warmUps: 2, rounds: 9 };
const LEAST = 0.3;

/** All of `verify`, against a loop that only reads the same events and contents and checks their hashes. */
export function benchVerify(): Promise<Finding[]> {
  return withScratch(async (folder) => {
    const db = join(folder, "rungs.db");
    const traffic = await Traffic.start(db);
    await withProgress(`Writing ${number(EVENTS)} events`, (onProgress) => traffic.growTo(EVENTS, onProgress)).finally(
      () => traffic.close(),
    );
    const rungs = await (await builtLibrary()).open({ db });
    let events = 0;
    const costs = await inTurns(
      {
        bare: () => (events = readAndHash(db)),
        async verify() {
          const verified = await rungs.verify();
          if (!verified.ok || verified.events !== events) throw new Error(`verify gave ${JSON.stringify(verified)}.`);
        },
      },
      TURNS,
    ).finally(() => rungs.close());

    const [ours, bare] = [medianCost(costs.verify), medianCost(costs.bare)];
    const rate = (ms: number): string => number(Math.round((events * 1000) / ms));
    const ratio = bare.wall / ours.wall;
    return [
      {
        name: "Events verified a second against reading and hashing them",
        measured: `${ratio.toFixed(2)}× (${rate(ours.wall)} against ${rate(bare.wall)}; ${(bare.cpu / ours.cpu).toFixed(2)}× by CPU time)`,
        target: `at least ${LEAST}×`,
        met: ratio >= LEAST,
      },
    ];
  });
}

/** Rows come as arrays, which is the driver's quickest way. */
function readAndHash(path: string): number {
  const database = new DatabaseSync(path, { readOnly: true });
  const page = database.prepare(`SELECT seq, time, type, version, stream, facts, digest, hash, salt, body
    FROM events LEFT JOIN contents USING (seq) WHERE seq > ? ORDER BY seq LIMIT 1000`);
  page.setReturnArrays(true);
  let [events, previous] = [0, GENESIS_HASH];
  for (let rows = page.all(0); rows.length > 0; rows = page.all(events)) {
    for (const [seq, time, type, version, stream, facts, digest, stored, salt, body] of rows) {
      previous = chainHash(previous, { seq, time, type, version, stream, facts, digest });
      if (previous !== stored || (digest !== null && contentDigest({ salt, body }) !== digest))
        throw new Error(`Event ${seq} does not match its hashes.`);
      events = seq;
    }
  }
  database.close();
  return events;
}
