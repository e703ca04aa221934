import type { Command } from "commander";
import { type GlobalOptions, refuseLedgerOptions } from "../options.js";
import { report } from "../terminal/print.js";

export function keygen(program: Command): void {
  program
    .command("keygen")
    .description("make an Ed25519 key pair for signing checkpoints")
    .argument("<file>", "for the private key; the public key goes beside it, in FILE.pub")
    .action(async (file: string, options: GlobalOptions) => {
      refuseLedgerOptions(options, "does not go with keygen, which only writes files");
      const pair = await (await import("../../features/audit/files.js")).writeKeyPair(file);
      await report(options, pair, async () => (await import("../views/audit.js")).keyPairView(pair));
    });
}
