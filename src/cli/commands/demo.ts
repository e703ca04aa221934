import type { Command } from "commander";
import { CHECK_FAILED } from "../failure.js";
import { type GlobalOptions, refuseOptions } from "../options.js";
import { report } from "../terminal/print.js";
import { withProgress } from "../terminal/progress.js";

export function demo(program: Command): void {
  program
    .command("demo")
    .description("watch a scripted agent earn a rung and lose it")
    .addHelpText("after", "\nThe demo always writes a new ledger: --db, else .rungs/demo.db, demo-2.db, ...")
    .action(async (options: GlobalOptions) => {
      refuseOptions(options, ["by"], "does not apply: the demo's people are simulated");
      const { claimLedgerFile } = await import("../demo/ledger-file.js");
      const { simulate } = await import("../demo/simulate.js");
      refuseOptions(options, ["url"], "does not go with the demo, which writes a ledger of its own");
      const db = await claimLedgerFile(options.db);
      const story = await withProgress("Simulating", (onProgress) => simulate(db, Date.now(), { onProgress }));
      if (!story.verification.ok) process.exitCode = CHECK_FAILED;
      const { demoView } = await import("../views/demo.js");
      // Whoever runs `npm start` has a clone, and no `rungs` on the path.
      const command = process.env.npm_lifecycle_event === "start" ? "node dist/rungs.js" : "rungs";
      await report(options, { db, ...story }, () => demoView(story, db, command));
    });
}
