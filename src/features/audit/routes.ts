import * as z from "zod";
import { erasureReply } from "../../core/integrity/routes.js";
import { ledgerPosition, signedCheckpoint } from "../../core/integrity/signed-checkpoint.js";
import { type Route, route } from "../../core/route.js";
import { exportEvents, exportedEvent, exportQuery } from "./export-events.js";
import { eraseExpired } from "./retention.js";
import { signCheckpoint } from "./sign.js";

export const AUDIT_ROUTES: Route[] = [
  route({
    name: "signCheckpoint",
    method: "POST",
    path: "/v1/ledger/signed-checkpoints",
    summary: "Sign the ledger's head with the server's key",
    permission: "verify the ledger",
    reply: signedCheckpoint,
    handle: (session) => signCheckpoint(session),
  }),
  route({
    name: "exportEvents",
    method: "POST",
    path: "/v1/ledger/export",
    summary: "Give a page of events exactly as they are hashed",
    permission: "verify the ledger",
    input: exportQuery,
    reply: z.strictObject({ items: z.array(exportedEvent), next: z.string().nullable(), position: ledgerPosition }),
    handle: (session, { input }) => exportEvents(session, input),
  }),
  route({
    name: "eraseExpired",
    method: "POST",
    path: "/v1/ledger/erase-expired",
    summary: "Erase the content that is older than the policy's retention period",
    permission: "administer",
    reply: erasureReply,
    streams: "progress",
    handle: (session, { onProgress }) => eraseExpired(session, { onProgress }),
  }),
];
