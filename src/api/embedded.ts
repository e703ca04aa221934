import type { Identity } from "./common.js";
import type { Rungs } from "./rungs.js";

export interface OpenOptions {
  /** Path of a policy file, applied unless it would undo a later `applyPolicy`. Without it, the recorded one holds. */
  policy?: string;
  /** The path of a SQLite file, `:memory:`, or a `postgres://` URL. Default: `RUNGS_DB`, else `.rungs/rungs.db`. */
  db?: string;
  /** Default true. When false, a ledger that does not exist is `not_found`. */
  create?: boolean;
  /** Who acts through this handle. Default: the operating system's user, as admin. */
  identity?: Identity;
  /** Milliseconds since 1970, for tests and simulations. The ledger's time never goes backwards. */
  clock?: () => number;
}

/** A handle on the ledger itself, with no server between. */
export interface EmbeddedRungs extends Rungs {
  /** The same ledger, acted on by someone else, such as the reviewer signed in to your own tool. */
  as(identity: Identity): Rungs;
}
