import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type CheckpointedJob, type CheckpointedRun, open, type Rungs, type Segment } from "../src/index.js";

const START = Date.parse("2026-03-02T09:00:00Z");
const MOST_ROUNDS = 30;
const POLICY = `version: 1
agents:
  travel:
    actions:
      look: { tools: [look], effect: read }
      rooms: { tools: [book, cancel], effect: reversible, start: autonomous }
      send: { tools: [send], effect: irreversible, start: autonomous }
`;

/** Every effect of the job below, when nothing interrupts it. */
export const EFFECTS =
  "book a,book b,book c,book wrong,cancel wrong,book d,send guest,send host,book e,cancel e,cancel d,cancel c,cancel b,cancel a";

/** A scripted job with a read, a retry that goes another way, deferred calls, and a last segment that gives up. */
function job(folder: string): CheckpointedJob<number> {
  const logged = (tool: string) => (args: { what: string }) =>
    appendFileSync(join(folder, "effects"), `${tool} ${args.what}\n`);
  const segment = (name: string, rooms: (attempt: number) => string[], passes: number): Segment<number> => ({
    name,
    done: "It is booked",
    async work({ call, defer, attempt }) {
      if (name === "first") await call("look", {});
      for (const what of rooms(attempt)) await call("book", { what });
      if (name === "second") for (const what of ["guest", "host"]) defer("send", { what });
      return attempt;
    },
    check: (attempt) => attempt >= passes,
  });
  return {
    ...{ run: "trip", done: "The trip is booked", state: 0, tries: 2 },
    tools: {
      look: { run: () => "seen" },
      book: { run: logged("book"), undo: (args: object) => ({ tool: "cancel", args }) },
      cancel: { run: logged("cancel") },
      send: { run: logged("send") },
    },
    segments: [
      segment("first", () => ["a", "b"], 1),
      segment("second", (attempt) => ["c", attempt === 1 ? "wrong" : "d"], 2),
      segment("third", () => ["e"], 3),
    ],
  };
}

/** The ledger reads its clock as each read or commit begins, so `die` is called at that boundary, and at all after it. */
export async function workUntil(folder: string, boundary: number, die: () => never): Promise<void> {
  let left = Infinity;
  const rungs = await open({ db: join(folder, "rungs.db"), clock: () => (left-- > 0 ? START : die()) });
  try {
    await rungs.applyPolicy({ text: POLICY });
    left = boundary;
    await rungs.agent("travel").runCheckpointed(job(folder));
  } finally {
    await rungs.close();
  }
}

function effectsIn(folder: string): string[] {
  const file = join(folder, "effects");
  return existsSync(file) ? readFileSync(file, "utf8").trim().split("\n") : [];
}

/** A simulated person, who settles an unknown outcome by looking, and approves what the lowered run then holds. */
async function attend(rungs: Rungs, folder: string, { status, decision }: CheckpointedRun<number>): Promise<void> {
  const { id, tool, args } = await rungs.getDecision(decision ?? "");
  const happened = effectsIn(folder).includes(`${tool} ${args.what}`);
  if (status === "unknown") await rungs.settle(id, { status: happened ? "succeeded" : "failed" });
  else await rungs.review(id, { answer: "approve" });
}

/** Another worker takes the run to its end, once the lease has run out. */
export async function resume(folder: string): Promise<{ effects: string; stopped: boolean; sound: boolean }> {
  const rungs = await open({ db: join(folder, "rungs.db"), clock: () => START + 60_000 });
  try {
    let run = await rungs.agent("travel").runCheckpointed(job(folder));
    const stopped = run.status === "unknown";
    for (let round = 0; run.decision !== null && round < MOST_ROUNDS; round++) {
      await attend(rungs, folder, run);
      run = await rungs.agent("travel").runCheckpointed(job(folder));
    }
    return { effects: effectsIn(folder).join(), stopped, sound: run.cause === "tries" && (await rungs.verify()).ok };
  } finally {
    await rungs.close();
  }
}
