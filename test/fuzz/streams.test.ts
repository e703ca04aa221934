import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readEvents } from "../../src/adapters/mcp/http-body.js";
import { inexactNumber, memberText, structureFault, withMember } from "../../src/adapters/mcp/json-text.js";
import { linesOf } from "../../src/api/client/transport.js";
import { RungsError } from "../../src/api/errors.js";
import { decodeRequest } from "../../src/features/otel/protobuf.js";
import { telemetryOf } from "../../src/features/otel/records.js";
import { parseBody } from "../../src/server/input.js";
import { otlp, toolSpan } from "../results/samples.js";
import { chunked, holds, misshapen, orRefusal, soup } from "./support.js";

const cuts = fc.array(fc.nat(), { maxLength: 5 });

async function framesIn(text, at) {
  const frames = [];
  await readEvents(Readable.from(chunked(Buffer.from(text), at)), { retryMs: 0 }, (frame) => frames.push(frame));
  return frames;
}

test("server-sent events are read back, wherever the chunks end", () => {
  const layout = fc.tuple(fc.constantFrom("", "\ufeff"), fc.constantFrom("", " "), fc.constantFrom("\n", "\r\n"));
  return holds(
    fc.asyncProperty(fc.array(fc.string({ unit: "binary" })), layout, cuts, async (texts, [start, space, end], at) => {
      const messages = texts.map((text, id) => ({ jsonrpc: "2.0", id, result: { text } }));
      const fields = (message) =>
        JSON.stringify(message, null, 1)
          .split("\n")
          .map((line) => `data:${space}${line}`);
      const events = messages.map((message) => [...fields(message), ": comment", "", ""].join(end));
      expect((await framesIn(start + events.join(""), at)).map(({ message }) => message)).toEqual(messages);
    }),
    100,
  );
});

test("any stream of events reads the same in chunks as whole", () => {
  const text = soup(["data:", "id: ", "retry:", "event: ", ":", "\n", "\n\n", "{}", "null", "[]", "1", '{"id":1}']);
  return holds(
    fc.asyncProperty(text, cuts, async (stream, at) => {
      expect(await framesIn(stream, at)).toEqual(await framesIn(stream, []));
    }),
    100,
  );
});

test("the client reads whole lines, wherever the chunks end", () =>
  holds(
    fc.asyncProperty(fc.string({ unit: fc.constantFrom("a", "😀", "\n") }), cuts, async (text, at) => {
      const lines = [];
      const body = Readable.toWeb(Readable.from(chunked(Buffer.from(text), at)));
      for await (const line of linesOf(body, (error) => error)) lines.push(line);
      expect(lines).toEqual(text.split("\n").slice(0, -1));
    }),
    100,
  ));

test("one member of a JSON text is read and replaced, and the rest stays", () => {
  const key = soup(["a", '"', "\\", ":", ",", "{", "}"], 3);
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), key).map((each) => JSON.parse(JSON.stringify(each)));
  holds(
    fc.property(fc.array(fc.tuple(key, value)), key, value, fc.nat(2), (members, name, given, indent) => {
      const text = JSON.stringify(Object.fromEntries(members), null, indent);
      expect([structureFault(text), inexactNumber(text)]).toEqual([null, null]);
      const edited = withMember(text, [name], JSON.stringify(given));
      expect(new Map(Object.entries(JSON.parse(edited)))).toEqual(new Map([...members, [name, given]]));
      expect(memberText(edited, [name])).toBe(JSON.stringify(given));
    }),
  );
});

test("a request's body is what JSON.parse makes of it, or is refused", () => {
  const text = soup(['{"a":', "}", "[", "]", ",", '"', "\\", "1", "9007199254740993", ".5", "e"], 8);
  return holds(
    fc.asyncProperty(text, async (body) => {
      const parsed = await orRefusal(() => parseBody(body));
      if (!(parsed instanceof RungsError)) expect(parsed).toEqual(JSON.parse(body || "{}"));
    }),
  );
});

test("protobuf of any shape gives telemetry, or is refused", () => {
  const field = (number, bytes) => [(number << 3) | 2, (bytes.length & 127) | 128, bytes.length >> 7, ...bytes];
  const { fields } = fc.letrec((tie) => ({
    fields: fc.array(tie("one"), { maxLength: 3 }).map((parts) => parts.flat()),
    one: fc.oneof(
      { maxDepth: 5 },
      fc.array(fc.nat(255), { maxLength: 9 }),
      fc.tuple(fc.constantFrom(1, 2, 3, 5, 6, 9, 11, 15), tie("fields")).map((pair) => field(...pair)),
    ),
  }));
  return holds(
    fc.asyncProperty(fc.constantFrom("traces", "logs"), fields, async (signal, record) => {
      const bytes = Uint8Array.from(field(1, field(2, field(2, record))));
      const found = await orRefusal(() => telemetryOf([decodeRequest(signal, bytes)]));
      return found instanceof RungsError ? found.code === "invalid_input" : found.spans.length + found.malformed <= 1;
    }),
  );
});

test("OTLP's JSON of any shape gives telemetry, or is refused", () =>
  holds(
    fc.asyncProperty(misshapen(otlp(toolSpan("b7ad6b7169203331", { amount: 1 }))), async (request) => {
      const found = await orRefusal(() => telemetryOf([JSON.parse(JSON.stringify(request))]));
      return found instanceof RungsError || found.spans.every(({ attributes }) => typeof attributes === "object");
    }),
  ));
