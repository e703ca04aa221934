import * as z from "zod";
import { RUNGS } from "../api/common.js";
import { RungsError } from "../api/errors.js";
import { textFault } from "../api/json.js";

/** Shapes that the inputs of many use cases share. */

const storable = (value: string): boolean => textFault(value) === null;

/** Names become parts of keys, which control characters separate. */
export const name = z
  .string()
  .min(1)
  .max(256)
  .refine((value) => value.isWellFormed() && !/\p{Cc}/u.test(value), "must have no control character or lone surrogate")
  // Four names can make one key, and PostgreSQL indexes none over 2,704 bytes.
  .refine((value) => value.length <= 200 || Buffer.byteLength(value) <= 600, "must be at most 600 bytes as UTF-8");

/** A run's name is a step in the path of its routes. */
export const runName = name.refine((value) => value !== "." && value !== "..", 'must not be "." or ".."');

export const prose = z.string().max(10_000).refine(storable, "must have no NUL or lone surrogate");
export const rung = z.enum(RUNGS);
export const amount = z.number().nonnegative();
export const paging = { after: z.string().max(4096).optional(), limit: z.int().min(1).max(1000).optional() };

export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown, what = ""): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.slice(0, 5).map(({ path, message }) => {
    const where = [what, ...path.map(String)].filter(Boolean).join(".");
    return `${where && `${where}: `}${message}`.slice(0, 300);
  });
  throw new RungsError("invalid_input", `${faults.join("; ").toWellFormed()}.`);
}

export function withReason(reason: string | undefined): { reason: string } | undefined {
  return reason ? { reason } : undefined;
}

export function isoTime(time: number): string;
export function isoTime(time: number | null): string | null;
export function isoTime(time: number | null): string | null {
  return time === null ? null : new Date(time).toISOString();
}
