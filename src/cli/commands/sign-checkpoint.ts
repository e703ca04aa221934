import type { Command } from "commander";
import { withRungs } from "../ledger.js";
import type { GlobalOptions } from "../options.js";
import { print } from "../terminal/print.js";

export function signCheckpoint(program: Command): void {
  program
    .command("sign-checkpoint")
    .description("print the ledger's head, signed by RUNGS_SIGNING_KEY or the server")
    .action(async (options: GlobalOptions) => {
      print([JSON.stringify(await withRungs(options, (rungs) => rungs.signCheckpoint()))]);
    });
}
