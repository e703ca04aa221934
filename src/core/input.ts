import * as z from "zod";
import { RUNGS } from "../api/common.js";
import { RungsError } from "../api/errors.js";
import { nameFault, textFault } from "../api/json.js";
import { plainFault } from "./input-faults.js";

/** Shapes that the inputs of many use cases share. */

const storable = (value: string): boolean => textFault(value) === null;

/** The bounds are repeated here so that the OpenAPI document shows them. */
export const name = z
  .string()
  .min(1, { abort: true })
  .max(256, { abort: true })
  .refine((value) => nameFault(value) === null, { error: ({ input }) => nameFault(String(input)) ?? undefined });

/** A run's name is a step in the path of its routes. */
export const runName = name.refine((value) => value !== "." && value !== "..", 'must not be "." or ".."');

export const prose = z.string().max(10_000).refine(storable, "must have no NUL or lone surrogate");
export const reasonInput = z.strictObject({ reason: prose.optional() });
export const rung = z.enum(RUNGS);
export const amount = z.number().nonnegative();
export const moment = z.union(
  [z.iso.datetime({ offset: true, local: true }), z.iso.date()],
  "must be an ISO 8601 time",
);
export const paging = { after: z.string().max(4096).optional(), limit: z.int().min(1).max(1000).optional() };

export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown, what = ""): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  // Wording slows every parse, so it is asked for only once there is a fault.
  const faults = (schema.safeParse(input, { error: plainFault }).error ?? parsed.error).issues
    .slice(0, 5)
    .map(({ path, message }) => {
      const where = [what, ...path.map(String)].filter(Boolean).join(".");
      // A message that begins with a capital is a whole sentence. Any other says something of its field.
      const subject = /^[A-Z]/.test(message) ? where && `${where}: ` : `${where || "The input"} `;
      return `${subject}${message}`.slice(0, 300);
    });
  throw new RungsError("invalid_input", `${faults.join("; ").toWellFormed()}.`);
}

/** Reads a `moment`. One without a zone is UTC. */
export function parseUtc(time: string): number {
  return Date.parse(/T[\d:.]+$/.test(time) ? `${time}Z` : time);
}

export function withReason(reason: string | undefined): { reason: string } | undefined {
  return reason ? { reason } : undefined;
}

export function isoTime(time: number): string;
export function isoTime(time: number | null): string | null;
export function isoTime(time: number | null): string | null {
  return time === null ? null : new Date(time).toISOString();
}
