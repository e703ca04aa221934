import { type Problem, RungsError, type RungsErrorCode } from "./errors.js";

/** An error on the wire, after RFC 9457. */
export interface ProblemDetails {
  type: string;
  title: string;
  status: number;
  detail: string;
  code: RungsErrorCode;
  problems?: readonly Problem[];
}

const KINDS: Record<RungsErrorCode, [status: number, title: string]> = {
  invalid_input: [400, "Invalid input"],
  invalid_policy: [400, "Invalid policy"],
  unauthenticated: [401, "No valid token"],
  forbidden: [403, "Not allowed"],
  not_found: [404, "Not found"],
  conflict: [409, "Conflict"],
  not_earned: [409, "Not earned"],
  not_configured: [409, "Not configured"],
  too_large: [413, "Too large"],
  overloaded: [429, "Too many requests"],
  internal: [500, "Internal error"],
  store_corrupt: [500, "The ledger is damaged"],
  unreachable: [502, "The server cannot be reached"],
  store_unavailable: [503, "The database is unavailable"],
  store_too_new: [503, "The ledger needs a newer release"],
  closed: [503, "Shutting down"],
};

export function problemOf({ code, message, problems }: RungsError): ProblemDetails {
  const [status, title] = KINDS[code];
  const details = { type: `urn:rungs:problem:${code}`, title, status, detail: message, code };
  return problems.length > 0 ? { ...details, problems } : details;
}

/** Null for anything else, such as a proxy's own error page. */
export function errorOf(body: unknown): RungsError | null {
  const { type, code, detail, problems } = (body ?? {}) as Partial<ProblemDetails>;
  if (type !== `urn:rungs:problem:${code}` || code === undefined) return null;
  return new RungsError(code, String(detail), { problems });
}
