import type { Agent } from "../../api/rungs.js";
import type { Memory, SessionMemory } from "./memory.js";
import type { Setting } from "./setting.js";

export type HookAgent = Pick<Agent, "decide" | "reportAnswer" | "reportResult" | "endRun">;

export interface Reached {
  agent: HookAgent;
  close(): Promise<void>;
}

/** What the handling of one event has to hand. */
export interface Visit {
  setting: Setting;
  memory: Memory;
  session: SessionMemory;
  /** Opens the ledger when it is first needed, since many events need none. */
  agent(): Promise<HookAgent>;
}
