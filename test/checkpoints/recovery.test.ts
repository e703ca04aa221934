import { expect, it } from "vitest";
import { finishRate } from "../../bench/long-task.js";
import { EFFECTS, resume, workUntil } from "../../bench/mortal-job.js";
import { scratchFolder } from "../support/world.js";

it("finishes a seeded task of 50 steps at 0.95 as often as the arithmetic says", async () => {
  // Three standard errors of 300 runs.
  expect(Math.abs((await finishRate(300, 10, 3, 1)) - 0.7161)).toBeLessThan(0.078);
  expect(Math.abs((await finishRate(300, 50, 1, 1)) - 0.0769)).toBeLessThan(0.046);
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
