/** Stable across releases. New codes may be added. */
export const ERROR_CODES = [
  "invalid_input",
  "too_large",
  "invalid_policy",
  "unauthenticated",
  "forbidden",
  "not_found",
  "conflict",
  "not_earned",
  "not_configured",
  "overloaded",
  "store_unavailable",
  "store_corrupt",
  "store_too_new",
  "closed",
  "unreachable",
  "internal",
] as const;
export type RungsErrorCode = (typeof ERROR_CODES)[number];

/** One fault in a file, with where it is and how to mend it. */
export interface Problem {
  message: string;
  file?: string;
  line?: number;
  column?: number;
  fix?: string;
}

/** The only error that Rungs throws on purpose. Branch on `code`, never on the message. */
export class RungsError extends Error {
  override readonly name = "RungsError";
  readonly code: RungsErrorCode;
  /** Every fault found, when the input was a file. */
  readonly problems: readonly Problem[];

  constructor(code: RungsErrorCode, message: string, options: { cause?: unknown; problems?: readonly Problem[] } = {}) {
    super(message, "cause" in options ? { cause: options.cause } : undefined);
    this.code = code;
    this.problems = options.problems ?? [];
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
