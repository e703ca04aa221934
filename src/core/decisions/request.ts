import * as z from "zod";
import type { JsonObject } from "../../api/common.js";
import { MAX_WAIT_SECONDS } from "../../api/common.js";
import type { Call } from "../../api/decisions.js";
import { snapshotObject } from "../../api/json.js";
import { DEFAULT_VERSION } from "../../ladder/events.js";
import { name, parseInput, runName } from "../input.js";
import { callText } from "./fingerprints.js";

/** Null stands for a field left out, since that is how most languages write one. */
export const callInput = z.strictObject({
  tool: name,
  args: z.unknown(),
  context: z.unknown().optional(),
  run: runName.nullish(),
  key: name.nullish(),
  version: name.nullish(),
  subject: name.nullish(),
  cycle: name.nullish(),
  wait: z.number().min(0).max(MAX_WAIT_SECONDS).nullish(),
});

/** A call that has been checked, copied and put in canonical form, all before it joins a batch. */
export interface CallRequest {
  agent: string;
  by: string;
  version: string;
  run: string | null;
  key: string | null;
  subject: string | null;
  cycle: string | null;
  wait: number;
  variables: { tool: string; args: JsonObject; context: JsonObject };
  text: string;
}

export function prepareCall(agent: string, by: string, call: Call): CallRequest {
  const {
    tool,
    run = null,
    key = null,
    subject = null,
    cycle = null,
    version,
    wait,
    ...given
  } = parseInput(callInput, call);
  const args = snapshotObject(given.args, "args");
  const context = snapshotObject(given.context ?? {}, "context");
  return {
    agent,
    by,
    version: version ?? DEFAULT_VERSION,
    run,
    key,
    subject,
    cycle,
    wait: wait ?? 0,
    variables: { tool, args, context },
    text: callText(tool, args),
  };
}
