import { dirname, join } from "node:path";
import { loadCached } from "./code-cache.js";
import type * as Hook from "./process.js";

/** Runs the hook's own bundle, and ends the process. `program` is the file that is the `rungs` command. */
export async function startHook(args: string[], program: string): Promise<never> {
  // Should Node run out of work before there is an ending, it would exit with 0, and the tool would run.
  process.exitCode = 2;
  const bundle = loadCached<typeof Hook>(join(dirname(program), "hook.cjs"));
  const fault = new Promise<never>((_, reject) => {
    process.on("uncaughtException", reject);
    for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) {
      process.on(signal, () => reject(new Error(`The hook was ended by ${signal}.`)));
    }
  });
  const { code, stdout, stderr, path } = await bundle.exports.runHook(args, program, process.stdin, fault);
  if (stdout) await new Promise((done) => process.stdout.write(stdout, done));
  if (stderr) await new Promise((done) => process.stderr.write(stderr, done));
  try {
    if (path) bundle.keep(path);
  } catch {
    // Without a cache the next call is only slower.
  }
  // After a deadline, the work that ran late is still under way.
  return process.exit(code);
}
