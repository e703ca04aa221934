import type { Command } from "commander";
import { defaultUser } from "../../app/default-user.js";
import type { TransferOptions } from "../../features/audit/transfer.js";
import { CHECK_FAILED, usageError } from "../failure.js";
import { namedServer } from "../ledger.js";
import type { GlobalOptions } from "../options.js";
import { report } from "../terminal/print.js";
import { withProgress } from "../terminal/progress.js";

const TARGET = "a new SQLite file, or the postgres:// URL of an empty ledger";

export function backup(program: Command): void {
  program
    .command("backup")
    .description("save a verified snapshot of the ledger, while the gate works")
    .argument("<target>", TARGET)
    .action((target: string, options: GlobalOptions) => run("backup", target, options));
}

export function restore(program: Command): void {
  program
    .command("restore")
    .description("make a new ledger at --db from a backup; it starts stopped")
    .argument("<backup>", "what `rungs backup` wrote")
    .action((source: string, options: GlobalOptions) => run("restore", source, options));
}

export function copy(program: Command): void {
  program
    .command("copy")
    .description("move the ledger to another database, with all that is waiting")
    .argument("<target>", TARGET)
    .action((target: string, options: GlobalOptions) => run("copy", target, options));
}

async function run(purpose: TransferOptions["purpose"], other: string, options: GlobalOptions): Promise<void> {
  if (namedServer(options) !== undefined)
    throw usageError(`${purpose} needs the ledger itself, whose secret no server gives out. Name it with --db.`);
  const { defaultDb } = await import("../../app/ledger.js");
  const { MODULES: modules } = await import("../../app/modules.js");
  const { transfer } = await import("../../features/audit/transfer.js");
  const db = options.db ?? defaultDb();
  const [from, to] = purpose === "restore" ? [other, db] : [db, other];
  const by = options.by ?? defaultUser();
  const result = await withProgress("Copying", (onProgress) =>
    transfer({ purpose, from, to, by, modules, onProgress }),
  );
  if (!result.ok || (purpose === "copy" && result.stopped)) process.exitCode = CHECK_FAILED;
  await report(options, result, async () => (await import("../views/transfer.js")).transferView(purpose, result));
}
