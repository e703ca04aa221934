import type { JsonObject } from "../../api/common.js";
import { afterTool } from "./after.js";
import { beforeTool } from "./before.js";
import { atBoundary } from "./boundaries.js";
import type { HookEvent, Reply } from "./hosts/host.js";
import { Memory } from "./memory.js";
import { isProxied } from "./proxied.js";
import { reach } from "./reach.js";
import type { Setting } from "./setting.js";
import type { Reached, Visit } from "./visit.js";

/** Handles one event of a host. Only an event that comes before a tool gets more than an abstention. */
export async function answer(setting: Setting, event: HookEvent, payload: JsonObject): Promise<Reply> {
  // Never `allow`: the proxy may only observe, or the server that runs may not be the one that the settings now name.
  if (event.kind === "before" && isProxied(setting, payload)) return { kind: "abstain" };
  const memory = new Memory(setting);
  const session = memory.session(event.session);
  if (event.kind === "before" && session.isNew) memory.dropOld();
  let reached: Reached | undefined;
  const visit: Visit = {
    setting,
    memory,
    session,
    async agent() {
      reached ??= await reach(setting);
      return reached.agent;
    },
  };
  try {
    if (event.kind === "before") return await beforeTool(visit, event);
    await (event.kind === "after" ? afterTool(visit, event) : atBoundary(visit, event));
    return { kind: "abstain" };
  } finally {
    await reached?.close();
  }
}
