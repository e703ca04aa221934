import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { JudgeDefinition } from "../../src/api/eval-definitions.js";

type Provider = JudgeDefinition["provider"];
type Schema = { properties?: Record<string, Schema>; items?: Schema; [keyword: string]: unknown };

interface Body {
  model: string;
  system?: string;
  messages: { role: string; content: string }[];
  output_config?: { format: { schema: Schema } };
  response_format?: { json_schema: { schema: Schema } };
}

export interface Asked {
  provider: Provider;
  model: string;
  /** The exhibit's text, as JSON unless it is a string. For a question that is not a panel's, the user message. */
  text: string;
  /** Their names, in the order asked. */
  dials: string[];
  /** By the dial's name. */
  sources: Record<string, unknown>;
  system: string;
  user: string;
  schema: Schema;
  headers: IncomingHttpHeaders;
  body: Body;
  /** By `performance.now()`. */
  at: number;
}

/** A rubric's score. For groundedness, whether each claim is supported, or a share, in thousandths at the finest. */
type Score = number | boolean[];

export interface Scripted {
  /** By the dial's name. */
  scores?: Record<string, Score>;
  reason?: string;
  /** The model's whole answer, as a value or as text. */
  json?: unknown;
  text?: string;
  /** `hang` never answers, and `drop` closes the connection. */
  fault?: "refused" | "cut_off" | "hang" | "drop";
  /** An HTTP error, such as 429. */
  status?: number;
  headers?: Record<string, string>;
  /** The whole HTTP body. */
  raw?: string;
  /** Default: 100 in and 20 out. Null leaves the usage out. */
  tokens?: { input: number; output: number } | null;
}

type Brief = { key: string; name: string; kind: string };

function claimsOf(score: Score) {
  if (Array.isArray(score)) return score.map((supported, place) => ({ claim: `claim ${place + 1}`, supported }));
  let count = 1;
  while (count < 1000 && Math.abs(score * count - Math.round(score * count)) > 1e-9) count += 1;
  return claimsOf(Array.from({ length: count }, (_, place) => place < Math.round(score * count)));
}

function answerOf({ scores = {}, reason = "Scripted.", json, text }: Scripted, briefs: Brief[]) {
  const given = new Map(Object.entries(scores));
  const marks = briefs.flatMap(({ key, name, kind }) => {
    const score = given.get(name);
    return score === undefined ? [] : [[key, kind === "rubric" ? { reason, score } : { claims: claimsOf(score) }]];
  });
  return text ?? JSON.stringify(json === undefined ? Object.fromEntries(marks) : json);
}

function envelope({ provider, model }: Asked, { fault, tokens = { input: 100, output: 20 } }: Scripted, whole: string) {
  const text = fault === "cut_off" ? whole.slice(0, whole.length / 2) : whole;
  const refused = fault === "refused";
  if (provider === "anthropic") {
    return {
      id: "msg_1",
      type: "message",
      role: "assistant",
      model,
      content: refused ? [] : [{ type: "text", text }],
      stop_reason: refused ? "refusal" : fault ? "max_tokens" : "end_turn",
      ...(tokens && { usage: { input_tokens: tokens.input, output_tokens: tokens.output } }),
    };
  }
  const message = { role: "assistant", content: refused ? null : text, refusal: refused ? "I cannot." : null };
  return {
    id: "chatcmpl-1",
    object: "chat.completion",
    model,
    choices: [{ index: 0, message, finish_reason: fault === "cut_off" ? "length" : "stop" }],
    ...(tokens && { usage: { prompt_tokens: tokens.input, completion_tokens: tokens.output } }),
  };
}

/** As strict structured output has it: plain keys, all required, no others allowed. */
function isStrict({ properties, items, required, additionalProperties }: Schema): boolean {
  if (!properties) return !items || isStrict(items);
  const listed = Array.isArray(required) ? required : [];
  const fits = ([key, inner]: [string, Schema]) =>
    /^[\w.-]{1,64}$/.test(key) && listed.includes(key) && isStrict(inner);
  return additionalProperties === false && Object.entries(properties).every(fits);
}

function read(provider: Provider, headers: IncomingHttpHeaders, body: Body) {
  const said = (role: string) => body.messages.find((message) => message.role === role)?.content ?? "";
  const [system, user] = [body.system ?? said("system"), said("user")];
  const briefs: Brief[] = (system.match(/^\{"key":"dial_.*$/gm) ?? []).map((line) => JSON.parse(line));
  const { item, sources } = briefs.length > 0 ? JSON.parse(user) : { item: user, sources: {} };
  const asked: Asked = {
    provider,
    model: body.model,
    text: typeof item === "string" ? item : JSON.stringify(item),
    dials: briefs.map(({ name }) => name),
    sources: Object.fromEntries(
      briefs.filter(({ key }) => key in sources).map(({ key, name }) => [name, sources[key]]),
    ),
    system,
    user,
    schema: body.output_config?.format.schema ?? body.response_format?.json_schema.schema ?? {},
    headers,
    body,
    at: performance.now(),
  };
  return { asked, briefs };
}

function refuse(response: ServerResponse, status: number, message: string, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(JSON.stringify({ type: "error", error: { type: "error", message } }));
}

const PATHS = new Map<unknown, Provider>([
  ["/v1/messages", "anthropic"],
  ["/v1/chat/completions", "openai"],
]);

/** A scripted model on loopback that speaks both Anthropic Messages and OpenAI Chat Completions. */
export async function startModels(script: (asked: Asked) => Scripted | Promise<Scripted>, { latency = 0 } = {}) {
  const requests: Asked[] = [];
  const underWay = new Map<string, number>();
  /** The most requests under way at once, by model. */
  const peak = new Map<string, number>();

  const server = createServer(async (request, response) => {
    const provider = PATHS.get(request.url);
    if (!provider) return refuse(response, 404, "No such path.");
    const body = await json(request).catch(() => null);
    if (!body) return response.destroy();
    const { asked, briefs } = read(provider, request.headers, body as Body);
    requests.push(asked);
    if (!isStrict(asked.schema)) return refuse(response, 400, "The schema is not strict.");

    const move = (by: number) => underWay.set(asked.model, (underWay.get(asked.model) ?? 0) + by);
    move(1);
    peak.set(asked.model, Math.max(peak.get(asked.model) ?? 0, underWay.get(asked.model) ?? 0));
    const [scripted] = await Promise.all([script(asked), latency > 0 && sleep(latency)]);
    move(-1);

    if (scripted.fault === "hang") return;
    if (scripted.fault === "drop") return response.destroy();
    if (scripted.status) return refuse(response, scripted.status, scripted.text ?? "Scripted.", scripted.headers);
    response.writeHead(200, { "content-type": "application/json", ...scripted.headers });
    response.end(scripted.raw ?? JSON.stringify(envelope(asked, scripted, answerOf(scripted, briefs))));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  /** A judge's `url`, by its provider. */
  const urls = { anthropic: origin, openai: `${origin}/v1` };

  return {
    urls,
    requests,
    peak,
    /** A judge that asks this mock. Its name, model and family are the provider's name, unless changed. */
    judge: (provider: Provider, changes: Partial<JudgeDefinition> = {}): JudgeDefinition => ({
      name: provider,
      provider,
      model: changes.name ?? provider,
      family: provider,
      url: urls[provider],
      key_env: null,
      concurrency: 4,
      per_minute: null,
      timeout_ms: 60_000,
      retries: 0,
      max_tokens: 2000,
      price: null,
      ...changes,
    }),
    async close() {
      server.closeAllConnections();
      await new Promise((done) => server.close(done));
    },
  };
}
