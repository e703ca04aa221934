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
  const memory = new Memory(setting);
  if (event.kind === "before" && isProxied(setting, payload)) {
    // A proxy that only observes holds nothing, so the host's own prompt must stay.
    if (memory.mode === "observe") return { kind: "abstain" };
    return { kind: "allow", message: "Rungs: the MCP proxy decides this call." };
  }
  let reached: Reached | undefined;
  const visit: Visit = {
    setting,
    memory,
    session: memory.session(event.session),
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
