import { open, type Segment } from "../src/index.js";
import { seededPick } from "../src/stats/seeded.js";

const STEPS = 50;
const POLICY = "version: 1\nagents: { worker: { actions: { look: { tools: [look], effect: read } } } }";

/** The simulated steps of one run. Each is right 19 times in 20, and says nothing if it is not. */
export function stepsOf(run: number): (count: number) => boolean[] {
  const pick = seededPick(1_000_003 + run * 7919);
  return (count) => Array.from({ length: count }, () => pick(20) > 0);
}

/** Whether the real runner completes each run. */
export async function finishedRuns(runs: number, every: number, tries: number): Promise<boolean[]> {
  const rungs = await open({ db: ":memory:" });
  await rungs.applyPolicy({ text: POLICY });
  const finishes = async (run: number): Promise<boolean> => {
    const steps = stepsOf(run);
    const segment = (_: unknown, place: number): Segment<boolean[]> => ({
      name: `from step ${place * every + 1}`,
      done: "Every step is right",
      work: ({ state }) => [...state, ...steps(every)],
      check: (state) => !state.includes(false) || `Step ${state.indexOf(false) + 1} is wrong`,
    });
    const { status, state } = await rungs.agent("worker").runCheckpointed<boolean[]>({
      ...{ run: `task-${run}`, done: `${STEPS} steps are right`, state: [], tries, reground: () => "afresh" },
      segments: Array.from({ length: STEPS / every }, segment),
    });
    return status === "completed" && state.length === STEPS && !state.includes(false);
  };
  const finished: boolean[] = [];
  for (let first = 0; first < runs; first += 100) {
    const batch = Array.from({ length: Math.min(100, runs - first) }, (_, offset) => finishes(first + offset));
    finished.push(...(await Promise.all(batch)));
  }
  await rungs.close();
  return finished;
}
