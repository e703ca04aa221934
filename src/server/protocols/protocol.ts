import type { IncomingMessage } from "node:http";
import type * as z from "zod";
import type { Role } from "../../api/common.js";
import type { Decision } from "../../api/decisions.js";
import type { ProblemDetails } from "../../api/problem.js";
import type { Session } from "../../core/session.js";
import type { Wording } from "../problems.js";

export interface Exchange {
  incoming: IncomingMessage;
  /** Counts bytes against the caller's share, and throws if there is no room. */
  reserve(bytes: number): void;
  json(value: unknown): Response;
  signal(): AbortSignal;
  onVerdict(decision: Decision): void;
  explain(error: unknown): ProblemDetails;
}

interface Described {
  name: string;
  method: "GET" | "POST";
  path: string;
  summary: string;
  /** Besides JSON. */
  media_type?: string;
  input?: z.ZodType;
  reply: z.ZodType;
}

/** A route whose forms another standard has fixed. Without `roles`, it takes no token. */
export type ProtocolRoute = Described &
  (
    | { roles: Role[]; answer(session: Session, exchange: Exchange): Promise<Response> }
    | { roles?: undefined; describe(address: string): object }
  );

export interface Protocol {
  /** Its heading in the OpenAPI document. */
  name: string;
  routes: ProtocolRoute[];
  /** A header of the request that every reply repeats. */
  echoes?: string;
  /** The body of an error, in the protocol's own form, and the media types that it may have. */
  refusal(problem: ProblemDetails, request: IncomingMessage): ReturnType<Wording>;
  refusal_types: string[];
}
