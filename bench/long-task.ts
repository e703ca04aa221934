import { open, type Segment } from "../src/index.js";
import { seededPick } from "../src/stats/seeded.js";

const STEPS = 50;
const POLICY = "version: 1\nagents: { worker: { actions: { look: { tools: [look], effect: read } } } }";

/** The share of runs that the real runner completes, when each simulated step is right 19 times in 20 and says nothing if not. */
export async function finishRate(runs: number, every: number, tries: number, seed: number): Promise<number> {
  const rungs = await open({ db: ":memory:" });
  await rungs.applyPolicy({ text: POLICY });
  const finishes = async (run: number): Promise<boolean> => {
    const pick = seededPick(seed * 1_000_003 + run * 7919);
    const segment = (_: unknown, place: number): Segment<boolean[]> => ({
      name: `from step ${place * every + 1}`,
      done: "Every step is right",
      work: ({ state }) => [...state, ...Array.from({ length: every }, () => pick(20) > 0)],
      check: (state) => !state.includes(false) || `Step ${state.indexOf(false) + 1} is wrong`,
    });
    const { status, state } = await rungs.agent("worker").runCheckpointed<boolean[]>({
      ...{ run: `task-${run}`, done: `${STEPS} steps are right`, state: [], tries, reground: () => "afresh" },
      segments: Array.from({ length: STEPS / every }, segment),
    });
    return status === "completed" && state.length === STEPS && !state.includes(false);
  };
  let finished = 0;
  for (let first = 0; first < runs; first += 100) {
    const batch = Array.from({ length: Math.min(100, runs - first) }, (_, offset) => finishes(first + offset));
    finished += (await Promise.all(batch)).filter(Boolean).length;
  }
  await rungs.close();
  return finished / runs;
}
