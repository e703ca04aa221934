import * as z from "zod";
import type { JsonObject } from "../../api/common.js";
import type { Call } from "../../api/decisions.js";
import { snapshotObject } from "../../api/json.js";
import { DEFAULT_VERSION } from "../../ladder/events.js";
import { name, parseInput, runName } from "../input.js";
import { callText } from "./fingerprints.js";

export const callInput = z.strictObject({
  tool: name,
  args: z.unknown(),
  context: z.unknown().optional(),
  run: runName.optional(),
  key: name.optional(),
  version: name.optional(),
  subject: name.optional(),
  cycle: name.optional(),
  wait: z.number().min(0).max(300).optional(),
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
    version = DEFAULT_VERSION,
    wait = 0,
    ...given
  } = parseInput(callInput, call);
  const args = snapshotObject(given.args, "args");
  const context = snapshotObject(given.context ?? {}, "context");
  return {
    agent,
    by,
    version,
    run,
    key,
    subject,
    cycle,
    wait,
    variables: { tool, args, context },
    text: callText(tool, args),
  };
}
