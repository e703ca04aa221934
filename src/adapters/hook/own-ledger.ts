import "./jitless.js";
import { defaultUser } from "../../app/default-user.js";
import { MODULES } from "../../app/modules.js";
import { asAgent } from "../../core/access/as-agent.js";
import { decide } from "../../core/decisions/decide.js";
import { reportAnswer } from "../../core/decisions/own-prompt.js";
import { reportResult } from "../../core/decisions/result.js";
import { WaitingRoom } from "../../core/decisions/waiting.js";
import { HeadWatch } from "../../core/events/head-watch.js";
import { name, parseInput } from "../../core/input.js";
import { endRun } from "../../core/runs/end.js";
import { openDriver } from "../../store/open-driver.js";
import { Store } from "../../store/store.js";
import type { HookOptions } from "./options.js";
import type { Reached } from "./visit.js";

/** What `open` gives an agent, without loading the policy reader or the use cases that a hook never calls. */
export async function openOwnLedger(db: string, { agent, version, by = defaultUser() }: HookOptions): Promise<Reached> {
  const identity = { name: parseInput(name, by, "--by"), role: "admin" } as const;
  const store = await Store.open(await openDriver(db, { create: false }), MODULES);
  const session = asAgent({ store, identity, waiting: new WaitingRoom(store), head: new HeadWatch(store) }, agent);
  return {
    agent: {
      decide: (call) => decide(session, agent, { ...call, version }),
      reportAnswer: (id, answer) => reportAnswer(session, id, answer),
      reportResult: (id, result) => reportResult(session, id, result),
      endRun: (run) => endRun(session, agent, run),
    },
    close: () => store.close(),
  };
}
