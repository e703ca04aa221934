import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { messageOf, RungsError } from "../../api/errors.js";
import { usageError } from "../failure.js";

/** Takes a file that did not exist, so that no simulated event can reach a real ledger. `RUNGS_DB` plays no part. */
export async function claimLedgerFile(asked: string | undefined): Promise<string> {
  if (asked !== undefined) {
    if (asked === ":memory:" || /^\w+:\/\//.test(asked)) throw usageError("--db must be the path of a new file.");
    if (await createEmpty(asked)) return asked;
    throw new RungsError("conflict", `${asked} exists. The demo writes only a new ledger: name another with --db.`);
  }
  for (let serial = 1; ; serial++) {
    const path = `.rungs/demo${serial === 1 ? "" : `-${serial}`}.db`;
    if (await createEmpty(path)) return path;
  }
}

async function createEmpty(path: string): Promise<boolean> {
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(path, "", { flag: "wx" });
    return true;
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === "EEXIST" && syscall === "open") return false;
    throw usageError(`Cannot write ${path}: ${messageOf(error)}`);
  }
}
