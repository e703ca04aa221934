import type { Logger } from "pino";
import { RungsError } from "../api/errors.js";
import { type ProblemDetails, problemOf } from "../api/problem.js";
import { HttpRefusal } from "./input.js";

/** What a caller may know of a failure. Where the database is, and a bug's message, are not for callers. */
export function publicProblem(error: unknown): ProblemDetails {
  if (error instanceof HttpRefusal) return { ...problemOf(error), status: error.status };
  if (!(error instanceof RungsError)) {
    return problemOf(new RungsError("internal", "Rungs failed unexpectedly. The server's log says where."));
  }
  if (!error.code.startsWith("store_") || error.cause === undefined) return problemOf(error);
  const state = error.code === "store_corrupt" ? "is damaged" : "cannot be used just now";
  return problemOf(new RungsError(error.code, `The ledger's database ${state}. Nothing may run.`));
}

/** Writes a problem in some protocol's form. */
export type Wording = (problem: ProblemDetails) => { type: string; body: string | Uint8Array<ArrayBuffer> };

const asProblem: Wording = (problem) => ({ type: "application/problem+json", body: JSON.stringify(problem) });

export function problemResponse(error: unknown, wording = asProblem): Response {
  const problem = publicProblem(error);
  const { type, body } = wording(problem);
  const headers: Record<string, string> = {
    "content-type": type,
    ...(problem.status === 401 && { "www-authenticate": "Bearer" }),
    ...((problem.status === 429 || problem.status === 503) && { "retry-after": "1" }),
    ...(error instanceof HttpRefusal && error.headers),
  };
  return new Response(body, { status: problem.status, headers });
}

const QUIET_MS = 5000;

/** Logs the server's own failures. An outage fails every request alike, so a repeat is logged only now and then. */
export function failureLogger(log: Logger): (error: unknown, during: string) => void {
  const logged = new Map<string, number>();
  return (error, during) => {
    if (!(error instanceof RungsError)) {
      // The message of an unforeseen error may quote an argument. Its frames cannot.
      const frames = error instanceof Error ? error.stack?.slice(String(error).length).trim() : undefined;
      log.error({ during, error: error instanceof Error ? error.name : typeof error, frames }, "unexpected failure");
    } else if (error.code.startsWith("store_") && performance.now() >= (logged.get(error.code) ?? 0)) {
      logged.set(error.code, performance.now() + QUIET_MS);
      log.error({ during, code: error.code }, error.message);
    }
  };
}
