import type { Identity } from "../api/common.js";
import type { StoreAccess } from "../store/store.js";
import type { WaitingRoom } from "./decisions/waiting.js";
import type { HeadWatch } from "./events/head-watch.js";

/** One open ledger. */
export interface Services {
  store: StoreAccess;
  waiting: WaitingRoom;
  head: HeadWatch;
}

/** What every use case is given: the ledger, and who is asking. */
export interface Session extends Services {
  identity: Identity;
}
