import * as z from "zod";
import {
  CHALLENGE_STATUSES,
  type Challenge,
  type ChallengeCall,
  type ChallengePair,
  type PairsAdded,
} from "../../../api/challenges.js";
import { rung } from "../../../core/input.js";
import { json, jsonObject, timestamp } from "../../../core/route.js";
import { pairCounts } from "../../../core/standings/replies.js";

const [text, count, number, flag] = [z.string(), z.int(), z.number(), z.boolean()];
const blocker = z.enum(["evidence", "incumbent", "retired", "scorers", "evals", "scores", "known_failures"]);

export const challengeReply: z.ZodType<Challenge> = z
  .strictObject({
    ...{ id: text, time: timestamp, by: text, agent: text, action: text, challenger: text, incumbent: text },
    ...{ rung, success: number, margin: number, confidence: number, attempt: count },
    status: z.enum(CHALLENGE_STATUSES),
    pairs: z.strictObject({ total: count, ...pairCounts, by_scorers: count }),
    pairs_needed: count,
    blockers: z.array(z.strictObject({ code: blocker, message: text })),
    scorers: z.array(text),
    signed_by: z.array(text),
    receipt: text.nullable(),
    summary: text,
  })
  .meta({ id: "Challenge" });

export const addedReply: z.ZodType<PairsAdded> = z.strictObject({
  added: count,
  repeated: count,
  challenge: challengeReply,
});

export const callReply: z.ZodType<ChallengeCall> = z.strictObject({ decision: text, input: jsonObject });

export const pairReply: z.ZodType<ChallengePair> = z
  .strictObject({
    ...{ id: text, challenge: text, agent: text, action: text, input: json, a: json, b: json },
    ...{ erased: flag, awaiting: flag, scored: flag },
    judgment: z
      .strictObject({
        a: flag,
        b: flag,
        challenger: z.enum(["a", "b"]),
        by: text,
        time: timestamp,
        reason: text.nullable(),
      })
      .nullable(),
  })
  .meta({ id: "ChallengePair" });
