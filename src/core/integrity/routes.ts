import * as z from "zod";
import type { Verification } from "../../api/administration.js";
import type { Erasure } from "../../api/audit.js";
import { parseInput } from "../input.js";
import { type Route, route } from "../route.js";
import { recomputationReply } from "../standings/replies.js";
import { erase, erasureInput } from "./erase.js";
import { rebuild } from "./rebuild.js";
import { recomputeReceipt } from "./recompute.js";
import { verify, verifyInput } from "./verify.js";

const verification: z.ZodType<Verification> = z.strictObject({
  ok: z.boolean(),
  events: z.int(),
  receipts: z.int(),
  erased: z.int(),
  head: z.string().nullable(),
  first_bad: z.strictObject({ event: z.int(), problem: z.string() }).nullable(),
});

export const erasureReply: z.ZodType<Erasure> = z.strictObject({
  erased: z.int(),
  open: z.int(),
  open_decisions: z.array(z.string()),
});

export const INTEGRITY_ROUTES: Route[] = [
  route({
    name: "recomputeReceipt",
    method: "GET",
    path: "/v1/receipts/{id}/recomputation",
    summary: "Work a receipt out again from the ledger's events",
    permission: "read evidence",
    reply: recomputationReply,
    handle: (session, { params }) => recomputeReceipt(session, params.id),
  }),
  route({
    name: "verify",
    method: "POST",
    path: "/v1/ledger/verify",
    summary: "Check the hash chain, and recompute every receipt",
    permission: "verify the ledger",
    input: verifyInput,
    reply: verification,
    streams: "progress",
    handle: async (session, { input, onProgress, requireCaller }) =>
      verify(session, {
        ...parseInput(verifyInput, input),
        onProgress(done, total) {
          requireCaller();
          onProgress?.(done, total);
        },
      }),
  }),
  route({
    name: "rebuild",
    method: "POST",
    path: "/v1/ledger/rebuild",
    summary: "Fold every projection again from the events. The gate waits meanwhile",
    permission: "administer",
    reply: z.strictObject({ events: z.int() }),
    streams: "progress",
    handle: (session, { onProgress }) => rebuild(session, { onProgress }),
  }),
  route({
    name: "erase",
    method: "POST",
    path: "/v1/ledger/erase",
    summary: "Erase the content of the finished calls of a run or a subject, or of one call",
    permission: "administer",
    input: erasureInput,
    reply: erasureReply,
    streams: "progress",
    handle: (session, { input, onProgress }) => erase(session, input, { onProgress }),
  }),
];
