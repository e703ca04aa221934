import * as z from "zod";
import { DEFAULT_TRIES, FAILURE_SOURCES, MAX_DEFERRED, PAUSE_CAUSES } from "../../api/checkpoints/protocol.js";
import { callInput } from "../../core/decisions/request.js";
import { name, paging, prose } from "../../core/input.js";

const words = prose.trim().min(1);
const cost = z.number().nonnegative().max(1e12);
const steps = z.int().min(0).max(100_000);
const lease = z.int().positive();

export const claimInput = z.strictObject({
  worker: name,
  lease_seconds: z.number().min(1).max(3600),
  version: name.optional(),
  subject: name.nullish(),
  plan: z.strictObject({
    done: words,
    segments: z
      .array(z.strictObject({ name, done: words }))
      .min(1)
      .max(1000)
      .refine((all) => new Set(all.map((each) => each.name)).size === all.length, "must each have a name of their own"),
    tries: z.int().min(1).max(10).default(DEFAULT_TRIES),
    budget: z
      .strictObject({ steps: steps.min(1), seconds: z.number().positive().max(2_000_000), cost })
      .partial()
      .default({}),
  }),
  state: z.unknown(),
});

const toolCall = callInput.pick({ tool: true, args: true, context: true });

export const reportInput = z.strictObject({
  lease,
  number: z.int().positive(),
  report: z.discriminatedUnion("kind", [
    z.strictObject({ kind: z.literal("alive") }),
    z.strictObject({ kind: z.literal("spent"), steps: steps.default(0), cost: cost.default(0) }),
    z.strictObject({
      kind: z.literal("failed"),
      source: z.enum(FAILURE_SOURCES),
      reason: prose.optional(),
      can_reground: z.boolean(),
    }),
    z.strictObject({ kind: z.literal("restarted") }),
    z.strictObject({ kind: z.literal("passed"), state: z.unknown(), deferred: z.array(toolCall).max(MAX_DEFERRED) }),
    z.strictObject({ kind: z.literal("finished") }),
    z.strictObject({ kind: z.literal("gave_up"), cause: z.enum(["seconds", "undo"]) }),
    z.strictObject({ kind: z.literal("paused"), cause: z.enum(PAUSE_CAUSES), decision: name.optional() }),
  ]),
});

export const segmentCallInput = callInput.omit({ run: true, key: true, version: true }).extend({
  lease,
  occurrence: z.int().min(0).default(0),
  undoes: name.optional(),
  known_only: z.boolean().optional(),
});

export const effectsQuery = z.strictObject({ segment: z.int().positive().optional(), after: paging.after });
export const checkpointedRunQuery = z.strictObject({
  agent: name.optional(),
  open: z.boolean().optional(),
  ...paging,
});
