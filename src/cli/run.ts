import { hook } from "./commands/hook.js";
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
    const program = createProgram();
    if (process.argv.includes("hook") && !program.commands.some((command) => command.name() === "hook")) {
      hook(program);
      const globals = program.options.filter(({ long }) => long !== "--version");
      for (const command of program.commands.at(-1)?.commands ?? [])
        for (const each of globals) command.addOption(each);
    }
    await program.parseAsync();
  } catch (error) {
    process.exitCode = await reportFailure(error);
  }
}
