import { dirname, join } from "node:path";
import { loadCached } from "./code-cache.js";
import type * as Hook from "./process.js";

/** Runs the hook's own bundle, and ends the process. `program` is the file that is the `rungs` command. */
export async function startHook(args: string[], program: string): Promise<never> {
  const bundle = loadCached<typeof Hook>(join(dirname(program), "hook.cjs"));
  const { code, stdout, stderr, path } = await bundle.exports.runHook(args, program);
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
