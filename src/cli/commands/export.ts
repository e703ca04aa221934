import { once } from "node:events";
import type { Command } from "commander";
import { escapeUnsafe } from "../../api/unseen.js";
import type { Exported } from "../../features/audit/write-export.js";
import { withRungs } from "../ledger.js";
import type { GlobalOptions } from "../options.js";
import { print, report } from "../terminal/print.js";
import { withProgress } from "../terminal/progress.js";

interface Options extends GlobalOptions {
  content: boolean;
  unsigned?: boolean;
}

export function exportLedger(program: Command): void {
  program
    .command("export")
    .description("write every event as JSON Lines, for an auditor to verify")
    .argument("[file]", "a new file (default: standard output)")
    .option("--no-content", "leave out arguments, context, outputs and reasons")
    .option("--unsigned", "do not sign it, even if there is a key")
    .action(async (file: string | undefined, options: Options) => {
      const { writeExport } = await import("../../features/audit/write-export.js");
      const { exportedView, UNSIGNED_WARNING } = await import("../views/audit.js");
      const { content, unsigned } = options;
      const exportTo = (write: (text: string) => Promise<unknown>): Promise<Exported> =>
        withRungs(options, (rungs) =>
          withProgress("Exporting", (onProgress) =>
            writeExport(rungs, write, { content, sign: !unsigned, onProgress }),
          ),
        );
      if (file === undefined) {
        const { signed } = await exportTo(
          async (text) => process.stdout.write(asText(text)) || once(process.stdout, "drain"),
        );
        if (!signed && !unsigned) print([UNSIGNED_WARNING], process.stderr);
        return;
      }
      const { withNewFile } = await import("../../features/audit/files.js");
      const exported = await withNewFile(file, 0o600, (handle) => exportTo((text) => handle.writeFile(text)));
      await report(options, { file, ...exported }, () => exportedView(file, exported));
    });
}

/** A terminal must not act on what an agent wrote. The escapes leave each line's value as it is. */
function asText(lines: string): string {
  return process.stdout.isTTY ? lines.split("\n").map(escapeUnsafe).join("\n") : lines;
}
