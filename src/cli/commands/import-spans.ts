import type { Command } from "commander";
import { CHECK_FAILED, usageError } from "../failure.js";
import { identityOf, namedServer } from "../ledger.js";
import type { GlobalOptions } from "../options.js";
import { report } from "../terminal/print.js";
import { count, number } from "../terminal/words.js";

export function importSpans(program: Command): void {
  program
    .command("import-spans")
    .description("record the tool calls and evaluations in an OpenTelemetry export")
    .argument("<file>", "OTLP as JSON, JSON Lines or protobuf")
    .option("--agent <name>", "for the spans that have no rungs.agent")
    .action(async (file: string, options: GlobalOptions & { agent?: string }) => {
      if (namedServer(options) !== undefined)
        throw usageError(
          "import-spans needs the ledger itself, named with --db. Send a server the file at POST /v1/traces.",
        );
      const { openLedger } = await import("../../app/ledger.js");
      const { importTelemetry } = await import("../../features/otel/file.js");
      const { services, identity, close } = await openLedger({
        db: options.db,
        create: false,
        identity: identityOf(options),
      });
      const tally = await importTelemetry({ ...services, identity }, file, options).finally(close);
      if (tally.rejected > 0) process.exitCode = CHECK_FAILED;
      await report(options, tally, () => [
        `Recorded ${count(tally.observed, "call")} and ${count(tally.outcomes, "outcome")}. Known already: ${number(tally.known)}. Rejected: ${number(tally.rejected)}.`,
        ...tally.reasons,
      ]);
    });
}
