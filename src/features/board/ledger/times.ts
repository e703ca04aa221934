import * as z from "zod";
import { RungsError } from "../../../api/errors.js";
import { DAY_MS } from "../../../ladder/cycles.js";
import type { View } from "../../../store/transaction.js";

export const zonedTime = z.iso.datetime({ offset: true });

/** Allows a day, since a time written without its zone can be ahead by most of one. */
export function requirePast({ now }: View, iso: string, what: string): number {
  const time = Date.parse(iso);
  if (time > now + DAY_MS) throw new RungsError("invalid_input", `${what} is in the future: ${iso}.`);
  return Math.min(time, now);
}
