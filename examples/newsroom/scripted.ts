import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { Story } from "./wire.js";

/** Scripted stand-ins for the writer, the judges and the editor. None of them is a model or a person. */

const ADVICE = "Readers can ask the office for the full report.";

/** Of 50 articles, 12 have one wrong figure on a good day. On a bad day 18 have 53 between them. */
export function scriptedArticle({ sources }: Story, place: number, badDay: boolean): string {
  const wrong = badDay ? Math.max(0, Math.min(3, 53 - 3 * place)) : Number(place < 12);
  const sentences = sources.map((line, index) => (index < wrong ? line.replace(/\d+/, "$&0") : line));
  return [...sentences, ...(place >= 39 ? [ADVICE] : [])].join(" ");
}

/** A claim is a sentence with a figure, and is supported if the sources have each of its figures. */
export function claimsIn(body: string, sources: readonly string[]): { claim: string; supported: boolean }[] {
  const known = new Set(sources.join(" ").match(/\d+/g));
  return body.split(/(?<=[.!?])\s+/).flatMap((claim) => {
    const figures = claim.match(/\d+/g);
    return figures ? [{ claim, supported: figures.every((figure) => known.has(figure)) }] : [];
  });
}

function voiceOf(body: string): { reason: string; score: number } {
  if (body.includes("!")) return { reason: "It shouts.", score: 2 };
  return /readers/i.test(body) ? { reason: "Plain, and of use.", score: 5 } : { reason: "Plain.", score: 4 };
}

interface Request {
  messages: { role: string; content: string }[];
  response_format: { json_schema: { schema: { required: string[] } } };
}

function judge({ messages, response_format }: Request): object {
  const { item, sources } = JSON.parse(messages.find(({ role }) => role === "user")?.content ?? "{}");
  const marks = response_format.json_schema.schema.required.map((dial) => [
    dial,
    dial in sources ? { claims: claimsIn(item, sources[dial]) } : voiceOf(item),
  ]);
  const message = { role: "assistant", content: JSON.stringify(Object.fromEntries(marks)) };
  return { choices: [{ index: 0, message, finish_reason: "stop" }], usage: { prompt_tokens: 0, completion_tokens: 0 } };
}

/** Speaks Chat Completions on loopback, so that Rungs asks it just as it would ask a local model. */
export async function serveScriptedJudges(): Promise<{ url: string; close(): void }> {
  const server = createServer(async (request, response) => {
    const reply = judge((await json(request)) as Request);
    response.setHeader("content-type", "application/json").end(JSON.stringify(reply));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, close: () => server.close() };
}
