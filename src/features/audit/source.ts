import { copyFile, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { RungsError } from "../../api/errors.js";
import type { Driver } from "../../store/driver.js";
import type { StoreModule } from "../../store/module.js";
import { isPostgres, openDriver } from "../../store/open-driver.js";
import { pendingMigrations } from "../../store/schema.js";

interface Source {
  purpose: "backup" | "restore" | "copy";
  from: string;
  modules: readonly StoreModule[];
}

/** Opens the ledger to be copied. Upgrading it in place would shut out the release that wrote it, so none is. */
export async function withSource<Result>(
  { purpose, from, modules }: Source,
  use: (source: Driver) => Promise<Result>,
): Promise<Result> {
  if (/\.jsonl$/i.test(from))
    throw new RungsError("invalid_input", `${from} is named as an export is. Only a backup holds a whole ledger.`);
  const source = await openDriver(from, { create: false });
  try {
    const pending = await source.read(async (found) => {
      if ((await found.tableExists("events")) && (await found.query("SELECT 1 FROM events LIMIT 1")).length > 0)
        return pendingMigrations(
          found,
          modules.flatMap((module) => module.migrations),
        );
      throw new RungsError("invalid_input", `The source has no events, so there is nothing to ${purpose}.`);
    });
    if (pending.length === 0) return await use(source);
  } finally {
    await source.close();
  }
  if (purpose === "restore" && !isPostgres(from)) return withScratchCopy(from, use);
  const advice = `Use that release to ${purpose} it, or upgrade it first with any other command, such as \`rungs status\`.`;
  throw new RungsError("conflict", `An earlier release wrote the source, which was left as it is. ${advice}`);
}

async function withScratchCopy<Result>(file: string, use: (source: Driver) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), "rungs-restore-"));
  try {
    await copyFile(file, join(folder, "backup.db"));
    const source = await openDriver(join(folder, "backup.db"), { create: false });
    return await use(source).finally(() => source.close());
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
