import type { Identity } from "../api/common.js";
import { RungsError } from "../api/errors.js";
import type { Rungs } from "../api/rungs.js";
import { hasCode, usageError } from "./failure.js";
import { type GlobalOptions, refuseOptions } from "./options.js";

/** `applying` is a policy file to apply at start-up, which only the ledger itself can take. */
type LedgerOptions = GlobalOptions & { create?: boolean; applying?: string };

/** Gives a command its handle, on a server or on the ledger itself. */
export async function withRungs<Result>(
  options: LedgerOptions,
  use: (rungs: Rungs) => Promise<Result>,
): Promise<Result> {
  const url = serverOf(options);
  const rungs = await (url === undefined ? openLedger(options) : connectTo(url, options));
  try {
    return await use(rungs);
  } finally {
    await rungs.close();
  }
}

/** A flag wins over the environment. Where both name a place, guessing could stop the wrong fleet. */
function serverOf({ url, db }: GlobalOptions): string | undefined {
  if (db === "") throw usageError("--db is empty. Give the path of a ledger, or a postgres:// URL.");
  if (url !== undefined && db !== undefined) throw usageError("Give --url or --db, not both.");
  if (url !== undefined || db !== undefined) return url;
  const { RUNGS_URL, RUNGS_DB } = process.env;
  if (RUNGS_URL && RUNGS_DB) throw usageError("Both RUNGS_URL and RUNGS_DB are set. Choose with --url or --db.");
  return RUNGS_URL || undefined;
}

/** The server that a flag names, or that the environment names and no ledger besides. It refuses nothing. */
export function namedServer({ url, db }: GlobalOptions): string | undefined {
  return url ?? ((db === undefined && !process.env.RUNGS_DB && process.env.RUNGS_URL) || undefined);
}

async function connectTo(url: string, options: LedgerOptions): Promise<Rungs> {
  if (options.applying !== undefined) throw usageError("--policy does not go with a server, which has its own.");
  refuseOptions(options, ["by"], "does not go with a server, which records the name of your token");
  const token = process.env.RUNGS_TOKEN;
  if (!token) throw usageError("Set RUNGS_TOKEN to your token for this server.");
  return (await import("../api/client/connect.js")).connect({ url, token });
}

async function openLedger({ db, by, applying, create = applying !== undefined }: LedgerOptions): Promise<Rungs> {
  const { open } = await import("../app/open.js");
  return open({ db, create, policy: applying, identity: identityOf({ by }) }).catch((error: unknown) => {
    if (!hasCode(error, "not_found")) throw error;
    throw new RungsError("not_found", `${error.message} Run \`rungs apply\`, or name another ledger with --db.`, {
      cause: error,
    });
  });
}

export function identityOf({ by }: GlobalOptions): Identity | undefined {
  return by === undefined ? undefined : { name: by, role: "admin" };
}
