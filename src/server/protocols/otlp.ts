import type { IncomingMessage } from "node:http";
import * as z from "zod";
import { inflate } from "../../features/otel/gzip.js";
import { decodeRequest, encodeNumberAndText, encodePartialSuccess, type Signal } from "../../features/otel/protobuf.js";
import { receive, SENDERS } from "../../features/otel/receive.js";
import { telemetryOf } from "../../features/otel/records.js";
import { decodeText, HttpRefusal, MAX_BODY_BYTES, mediaTypeOf, parseBody, readBytes } from "../input.js";
import type { Exchange, Protocol, ProtocolRoute } from "./protocol.js";

const JSON_TYPE = "application/json";
const PROTOBUF = "application/x-protobuf";

/** `google.rpc.Code`, by HTTP status. */
const CODES: Record<number, number> = { 400: 3, 401: 16, 403: 7, 413: 8, 415: 3, 429: 8, 503: 14 };
const INTERNAL = 13;

const isProtobuf = (request: IncomingMessage): boolean => mediaTypeOf(request) === PROTOBUF;

async function readRequest(signal: Signal, { incoming, reserve }: Exchange): Promise<object> {
  const encoding = incoming.headers["content-encoding"]?.trim().toLowerCase() || "identity";
  if (![JSON_TYPE, PROTOBUF].includes(mediaTypeOf(incoming)) || !["identity", "gzip"].includes(encoding))
    throw new HttpRefusal(415, `Send ${PROTOBUF} or ${JSON_TYPE}, uncompressed or with gzip.`);
  const sent = await readBytes(incoming, MAX_BODY_BYTES, reserve);
  const bytes = encoding === "gzip" ? await inflate(sent, MAX_BODY_BYTES, reserve) : sent;
  return isProtobuf(incoming) ? decodeRequest(signal, bytes) : parseBody(decodeText(bytes), { rounds: true });
}

function receiver(signal: Signal, name: string, summary: string, [list, rejected]: [string, string]): ProtocolRoute {
  const partial = z.strictObject({ [rejected]: z.string(), errorMessage: z.string() });
  return {
    name,
    method: "POST",
    path: `/v1/${signal}`,
    summary,
    roles: SENDERS,
    media_type: PROTOBUF,
    input: z.object({ [list]: z.array(z.looseObject({})).optional() }).describe("An OTLP export request."),
    reply: z.strictObject({ partialSuccess: partial.optional() }),
    async answer(session, exchange) {
      const tally = await receive(session, telemetryOf([await readRequest(signal, exchange)]));
      const errorMessage = tally.reasons.join(" ");
      if (!isProtobuf(exchange.incoming))
        return exchange.json(
          tally.rejected > 0 ? { partialSuccess: { [rejected]: String(tally.rejected), errorMessage } } : {},
        );
      const body = tally.rejected > 0 ? encodePartialSuccess(tally.rejected, errorMessage) : new Uint8Array();
      return new Response(body, { headers: { "content-type": PROTOBUF } });
    },
  };
}

export const OTLP: Protocol = {
  name: "OpenTelemetry",
  routes: [
    receiver("traces", "receiveTraces", "Take tool spans as observed decisions, and evaluation events as outcomes", [
      "resourceSpans",
      "rejectedSpans",
    ]),
    receiver("logs", "receiveLogs", "Take evaluations as outcomes, and answers at Claude Code's prompt", [
      "resourceLogs",
      "rejectedLogRecords",
    ]),
  ],
  refusal({ status, detail }, request) {
    const code = CODES[status] ?? INTERNAL;
    return isProtobuf(request)
      ? { type: PROTOBUF, body: encodeNumberAndText(code, detail) }
      : { type: JSON_TYPE, body: JSON.stringify({ code, message: detail }) };
  },
  refusal_types: [JSON_TYPE, PROTOBUF],
};
