import * as z from "zod";
import type { Identity } from "../api/common.js";
import type { OpenOptions } from "../api/embedded.js";
import { RungsError } from "../api/errors.js";
import { identityInput } from "../core/access/roles.js";
import { WaitingRoom } from "../core/decisions/waiting.js";
import { HeadWatch } from "../core/events/head-watch.js";
import { parseInput } from "../core/input.js";
import { applyAtStart } from "../core/policies/apply.js";
import type { Services } from "../core/session.js";
import { type PolicyFile, readPolicyFile } from "../policy/load.js";
import type { Driver, DriverOptions } from "../store/driver.js";
import { openDriver } from "../store/open-driver.js";
import { Store } from "../store/store.js";
import { defaultUser } from "./default-user.js";
import { MODULES } from "./modules.js";

export function defaultDb(): string {
  return process.env.RUNGS_DB || ".rungs/rungs.db";
}

const NOT_OPTIONS = 'open takes an object of options, such as { policy: "rungs.yaml" }.';

const openInput = z.strictObject({
  policy: z.string().min(1).optional(),
  db: z.string().min(1).default(defaultDb),
  create: z.boolean().default(true),
  identity: identityInput.prefault((): Identity => ({ name: defaultUser(), role: "admin" })),
  clock: z.custom<() => number>((value) => typeof value === "function", "must be a function").optional(),
});

export interface Ledger {
  services: Services;
  /** Who opened it. */
  identity: Identity;
  /** Ends every wait and stream, now and from now on. */
  dismiss(): void;
  close(): Promise<void>;
}

/** Opens the store with all its modules, and applies the policy if one is named. */
export async function openLedger(options: OpenOptions): Promise<Ledger> {
  if (typeof options !== "object" || options === null) throw new RungsError("invalid_input", NOT_OPTIONS);
  const { db, create, identity, clock, policy } = parseInput(openInput, options);
  const file = policy === undefined ? null : await readPolicyFile(policy);
  const store = await Store.open(await driverFor(db, { create, clock }, file), MODULES);
  const services = { store, waiting: new WaitingRoom(store), head: new HeadWatch(store) };
  try {
    for (const { code, message } of file ? await applyAtStart({ ...services, identity }, file) : []) {
      process.emitWarning(message, { type: "RungsWarning", code });
    }
  } catch (error) {
    await store.close();
    throw error;
  }
  const dismiss = (): void => {
    services.waiting.dismiss();
    services.head.dismiss();
  };
  return { services, identity, dismiss, close: () => store.close() };
}

/** A policy is checked before a ledger is made for it, so that a mistake in it leaves no empty one behind. */
async function driverFor(db: string, options: DriverOptions, file: PolicyFile | null): Promise<Driver> {
  if (!file || !options.create) return openDriver(db, options);
  return openDriver(db, { ...options, create: false }).catch((error: unknown) => {
    if (!(error instanceof RungsError && error.code === "not_found")) throw error;
    file.parse();
    return openDriver(db, options);
  });
}
