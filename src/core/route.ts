import * as z from "zod";
import type { ProgressOptions } from "../api/administration.js";
import type { Json, JsonObject, Page } from "../api/common.js";
import type { Permission } from "../api/permissions.js";
import type { Services, Session } from "./session.js";

/** How the parts of Rungs say what a server should offer, without knowing the server. */

type ParametersOf<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | ParametersOf<Rest> : never;

export interface RouteCall<Path = string> extends ProgressOptions {
  params: Record<ParametersOf<Path>, string>;
  /** The query of a GET, or else the body, unchecked. Hand it to a use case, which checks it against `Route.input`. */
  input: never;
  /** Aborted when the caller has gone. */
  readonly signal: AbortSignal;
  /** Throws if the caller has gone. It costs far less than `signal`. */
  requireCaller(): void;
}

export interface Route<Path extends string = string, Reply = unknown> {
  /** The library's name for the operation. */
  name: string;
  method: "GET" | "POST" | "PUT";
  path: Path;
  summary: string;
  /** Checked before the body is read. Null admits every role. The use case checks again, and checks the agent. */
  permission: Permission | null;
  input?: z.ZodType;
  reply: z.ZodType<Reply>;
  /** For a body that may be larger than most. */
  max_bytes?: number;
  /** `progress` reports how far it has come to a caller that asks. `events` gives a `Subscription`. */
  streams?: "progress" | "events";
  handle(session: Session, call: RouteCall<Path>): Promise<NoInfer<Reply> | Subscription<NoInfer<Reply>>>;
}

/** Pages of items, each with the id to go on from. A page may be empty, which shows that the stream is alive. */
export type Subscription<Item> = AsyncIterable<{ items: Item[]; id: number }>;

export function route<const Path extends string, Reply>(definition: Route<Path, Reply>): Route {
  return definition as unknown as Route;
}

export function pageOf<Item>(item: z.ZodType<Item>): z.ZodType<Page<Item>> {
  return z.strictObject({ items: z.array(item), next: z.string().nullable() });
}

export async function onePage<Item>(items: Promise<Item[]>): Promise<Page<Item>> {
  return { items: await items, next: null };
}

export const timestamp = z.iso.datetime();
export const json = z.unknown() as z.ZodType<Json>;
export const jsonObject: z.ZodType<JsonObject> = z.record(z.string(), json);

export interface Log {
  info(fields: object, message: string): void;
  warn(fields: object, message: string): void;
}

/** What work that no token asked for is given. */
export interface Backstage extends Services {
  /** Never give it a secret, an argument or a reason. */
  log: Log;
  /** Aborted when the server begins to shut down. */
  stopping: AbortSignal;
  /** Runs work that outlives its request. The server waits for it before it closes the store. */
  later(work: () => Promise<void>): void;
}

/** A POST from an outside service, which proves itself with a signature over the body and not with a token. */
export interface Callback {
  name: string;
  path: string;
  summary: string;
  media_type: string;
  handle(backstage: Backstage, request: { body: string; header(name: string): string | undefined }): Promise<object>;
}

/** Work that every server repeats. It must be safe when several do it at once. */
export interface Chore {
  name: string;
  /** The pause after each round. */
  every_ms: number;
  run(backstage: Backstage): Promise<void>;
}
