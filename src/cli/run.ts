import { reportFailure } from "./failure.js";
import { createProgram } from "./program.js";

/** Runs any command but a coding agent's hook. */
export async function runCommand(): Promise<void> {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error: NodeJS.ErrnoException) => {
      // The reader has seen enough, as in `rungs decisions | head`.
      if (error.code === "EPIPE") process.exit();
      throw error;
    });
  }

  // Setting the code, not calling `process.exit`, lets output that is still buffered reach a pipe.
  try {
    await createProgram().parseAsync();
  } catch (error) {
    process.exitCode = await reportFailure(error);
  }
}
