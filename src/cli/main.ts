import { reportFailure } from "./failure.js";
import { createProgram } from "./program.js";

for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    // The reader has seen enough, as in `rungs decisions | head`.
    if (error.code === "EPIPE") process.exit();
    throw error;
  });
}

createProgram()
  .parseAsync()
  .catch(async (error: unknown) => {
    // Setting the code, not calling `process.exit`, lets output that is still buffered reach a pipe.
    process.exitCode = await reportFailure(error);
  });
