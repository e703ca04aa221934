import { MAX_WAIT_SECONDS } from "../common.js";
import { RungsError } from "../errors.js";
import type { Job } from "./worker.js";

const KEYS =
  "run done state segments tools invariant accept reground tries budget subject cycle wait lease_seconds signal".split(
    " ",
  );

function refuse(fault: string): never {
  throw new RungsError("invalid_input", `${fault}.`);
}

function requireFunction(value: unknown, what: string): void {
  if (typeof value !== "function") refuse(`${what} must be a function`);
}

/** The ledger checks what is frozen. This checks the code, which it never sees, before anything is recorded. */
export function checkJob(job: Job): void {
  if (typeof job !== "object" || job === null || !Array.isArray(job.segments))
    refuse("The job needs a list of `segments`");
  // A misspelt `invariant` or `budget` would otherwise protect nothing, in silence.
  const unknown = Object.keys(job).find((key) => !KEYS.includes(key));
  if (unknown !== undefined) refuse(`A job has no \`${unknown}\`. Its keys are ${KEYS.join(", ")}`);
  for (const [index, segment] of job.segments.entries()) {
    requireFunction(segment?.work, `segments.${index}.work`);
    requireFunction(segment.check, `segments.${index}.check`);
  }
  for (const key of ["invariant", "accept", "reground"] as const)
    if (job[key] !== undefined) requireFunction(job[key], key);
  for (const [name, tool] of Object.entries(job.tools ?? {})) {
    requireFunction(tool?.run, `tools.${name}.run`);
    if (tool.undo !== undefined) requireFunction(tool.undo, `tools.${name}.undo`);
  }
  const { wait = 0 } = job;
  if (!(typeof wait === "number" && wait >= 0 && wait <= MAX_WAIT_SECONDS))
    refuse(`wait must be from 0 to ${MAX_WAIT_SECONDS} seconds`);
}

/** So that nothing which runs later can swap a check. A spread alone would lose the methods of a class. */
export function copyOfJob(job: Job): Job {
  const copy = Object.fromEntries(
    KEYS.map((key) => {
      const value: unknown = Reflect.get(job, key);
      return [key, typeof value === "function" ? value.bind(job) : value];
    }),
  );
  const segments = job.segments.map((each) => ({
    ...{ name: each.name, done: each.done },
    ...{ work: each.work.bind(each), check: each.check.bind(each) },
  }));
  return { ...job, ...copy, segments };
}
