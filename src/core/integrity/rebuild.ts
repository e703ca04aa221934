import type { ProgressOptions } from "../../api/administration.js";
import { authorize } from "../access/roles.js";
import type { Session } from "../session.js";

export async function rebuild({ store, identity }: Session, options?: ProgressOptions): Promise<{ events: number }> {
  authorize(identity, "administer", null);
  return store.rebuild(options);
}
