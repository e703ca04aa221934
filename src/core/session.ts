import type { Identity } from "../api/common.js";
import type { Store } from "../store/store.js";

/** What every use case is given: the store, and who is asking. */
export interface Session {
  store: Store;
  identity: Identity;
}
