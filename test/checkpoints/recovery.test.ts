import { expect, it } from "vitest";
import { finishedRuns, stepsOf } from "../../bench/long-task.js";
import { EFFECTS, resume, workUntil } from "../../bench/mortal-job.js";
import { scratchFolder } from "../support/world.js";

it.each([
  [10, 3, 0.7161],
  [50, 1, 0.0769],
])("finishes 50 steps at 0.95, checked every %i with %i tries, as the arithmetic says", async (every, tries, rate) => {
  const times = (count) => Array.from({ length: count });
  const byHand = times(10_000).map((_, run) => {
    const steps = stepsOf(run);
    return times(50 / every).every(() => times(tries).some(() => !steps(every).includes(false)));
  });
  const margin = 1.96 * Math.sqrt((rate * (1 - rate)) / byHand.length);
  expect(Math.abs(byHand.filter(Boolean).length / byHand.length - rate)).toBeLessThan(margin);
  // The benchmark puts all 10,000 through the runner.
  expect(await finishedRuns(60, every, tries)).toEqual(byHand.slice(0, 60));
});

// To the ledger, a worker that can never reach it again is a dead one. The benchmark does the same with SIGKILL.
it("resumes with no effect repeated or lost, wherever its worker was cut off", async () => {
  let stops = 0;
  for (let boundary = 0, died = true; died; boundary++) {
    const folder = scratchFolder();
    died = false;
    const die = () => {
      died = true;
      throw new Error("The worker is gone.");
    };
    await workUntil(folder, boundary, die).catch((error) => expect(died, error.message).toBe(true));
    const { stopped, ...result } = await resume(folder);
    expect(result, `at boundary ${boundary}`).toEqual({ effects: EFFECTS, sound: true });
    stops += Number(stopped);
  }
  expect(stops).toBe(EFFECTS.split(",").length);
});
