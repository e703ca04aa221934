import * as z from "zod";
import type { Verification } from "../../api/administration.js";
import { type Route, route } from "../route.js";
import { runRef } from "../runs/read.js";
import { recomputationReply } from "../standings/replies.js";
import { erase } from "./erase.js";
import { rebuild } from "./rebuild.js";
import { recomputeReceipt } from "./recompute.js";
import { verify } from "./verify.js";

const verification: z.ZodType<Verification> = z.strictObject({
  ok: z.boolean(),
  events: z.int(),
  receipts: z.int(),
  erased: z.int(),
  head: z.string(),
  first_bad: z.strictObject({ event: z.int(), problem: z.string() }).nullable(),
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
    reply: verification,
    streams: "progress",
    handle: (session, { onProgress }) => verify(session, { onProgress }),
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
    summary: "Erase the content of a run's finished calls",
    permission: "administer",
    input: runRef,
    reply: z.strictObject({ erased: z.int() }),
    handle: (session, { input }) => erase(session, input),
  }),
];
