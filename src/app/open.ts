import * as z from "zod";
import type { Identity } from "../api/common.js";
import type { EmbeddedRungs, OpenOptions } from "../api/embedded.js";
import { RungsError } from "../api/errors.js";
import { Lifecycle } from "../api/lifecycle.js";
import { authorize, identityInput } from "../core/access/roles.js";
import { waitingRoomOf } from "../core/decisions/waiting.js";
import { parseInput } from "../core/input.js";
import { applyParsedPolicy } from "../core/policies/apply.js";
import { readPolicy } from "../policy/load.js";
import { openSqlite } from "../store/sqlite.js";
import { Store } from "../store/store.js";
import { handleFor } from "./handle.js";
import { MODULES } from "./modules.js";

const openInput = z.strictObject({
  policy: z.string().min(1).optional(),
  db: z
    .string()
    .min(1)
    .default(() => process.env.RUNGS_DB || ".rungs/rungs.db"),
  create: z.boolean().default(true),
  identity: identityInput.prefault(
    (): Identity => ({ name: process.env.USER || process.env.USERNAME || "admin", role: "admin" }),
  ),
  clock: z.custom<() => number>((value) => typeof value === "function", "must be a function").optional(),
});

/** Opens a ledger in this process. Any number of processes may open the same one. */
export async function open(options: OpenOptions = {}): Promise<EmbeddedRungs> {
  const { db, create, identity, clock = Date.now, ...input } = parseInput(openInput, options);
  if (/^\w+:\/\//.test(db)) throw new RungsError("invalid_input", "db must be the path of a SQLite file, not a URL.");
  // The policy is read first, so that a mistake in it leaves no empty ledger behind.
  const file = input.policy === undefined ? null : await readPolicy(input.policy);
  const store = await Store.open(await openSqlite(db, { create, clock }), MODULES);
  const lifecycle = new Lifecycle({ stopWaiting: () => waitingRoomOf(store).dismiss(), release: () => store.close() });
  try {
    if (file) await applyParsedPolicy({ store, identity }, file.policy, file.text);
  } catch (error) {
    await lifecycle.close();
    throw error;
  }
  return {
    ...handleFor({ store, identity }, lifecycle),
    as(other) {
      authorize(identity, "administer", null);
      return handleFor({ store, identity: parseInput(identityInput, other, "identity") }, lifecycle);
    },
    rebuild: (progress) =>
      lifecycle.track(() => {
        authorize(identity, "administer", null);
        return store.rebuild(progress);
      }),
  };
}
