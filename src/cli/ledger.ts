import type { EmbeddedRungs } from "../api/embedded.js";
import { RungsError } from "../api/errors.js";
import type { Rungs } from "../api/rungs.js";
import { hasCode } from "./failure.js";
import type { GlobalOptions } from "./options.js";

type LedgerOptions = GlobalOptions & { create?: boolean };

/** For the few commands that need the store itself. */
export async function withEmbedded<Result>(
  { db, by, create = false }: LedgerOptions,
  use: (rungs: EmbeddedRungs) => Promise<Result>,
): Promise<Result> {
  const { open } = await import("../app/open.js");
  const identity = by === undefined ? undefined : { name: by, role: "admin" as const };
  const rungs = await open({ db, create, identity }).catch((error: unknown) => {
    if (!hasCode(error, "not_found")) throw error;
    throw new RungsError("not_found", `${error.message} Run \`rungs apply\`, or name another ledger with --db.`, {
      cause: error,
    });
  });
  try {
    return await use(rungs);
  } finally {
    await rungs.close();
  }
}

export function withRungs<Result>(options: LedgerOptions, use: (rungs: Rungs) => Promise<Result>): Promise<Result> {
  return withEmbedded(options, use);
}
