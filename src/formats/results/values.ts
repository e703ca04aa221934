import * as z from "zod";
import type { JsonObject } from "../../api/common.js";
import { isJsonObject } from "../../api/json.js";
import { sha256 } from "../../ledger/chain.js";
import { refusal } from "../faults.js";
import { type Found, pathText } from "./json-stream.js";
import { MAX_DEPTH } from "./limits.js";
import { UNDERSTOOD } from "./refusals.js";

const MAX_NOTE_LENGTH = 2000;

/** An id, which some harnesses write as a number. */
export const Name = z.union([z.string().min(1), z.number()]).transform(String);
export const Text = z.string().nullish();
export const Anything = z.unknown().optional();

/** A list that may be missing or null. */
export function listOf<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
}

export function shaped<Shape>(schema: z.ZodType<Shape>, { file, path, value }: Found, format: string): Shape {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const where = pathText([...path, ...(issue?.path ?? [])]) || "the top";
  const message = `The value at ${where} is not as ${format} writes it (${issue?.message.replace(/^Invalid input: /, "")})`;
  throw refusal([{ file, message, fix: UNDERSTOOD }]);
}

export function isTooDeep(value: unknown, room = MAX_DEPTH): boolean {
  if (typeof value !== "object" || value === null) return false;
  return room === 0 || Object.values(value).some((member) => isTooDeep(member, room - 1));
}

/** The value that a text of JSON holds, or undefined. Anything but text is returned as it is. */
export function embedded(value: unknown): unknown {
  if (typeof value !== "string") return value;
  try {
    const parsed: unknown = JSON.parse(value);
    return isTooDeep(parsed) ? undefined : parsed;
  } catch {
    return undefined;
  }
}

/** Arguments come as an object or as its JSON. */
export function argsOf(value: unknown): JsonObject | null {
  const args = embedded(value);
  return isJsonObject(args) ? args : null;
}

export function textOf(value: unknown): string | null {
  if (value === undefined || value === null) return null;
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** The board keeps every note, so a note is short, and a copy that holds on to no larger text. */
export function noteOf(text: string | null | undefined): string | null {
  const note = text?.trim();
  if (!note) return null;
  return copyOf(note.length > MAX_NOTE_LENGTH ? `${note.slice(0, MAX_NOTE_LENGTH)}…` : note);
}

/** A slice of a text keeps the whole text alive. */
export function copyOf(text: string): string {
  return Buffer.from(text).toString();
}

/** Neither the order of keys nor a key that is null matters: versions of a harness differ in both. */
export function digestOf(value: unknown): string {
  return sha256(JSON.stringify([value], inOrder));
}

function inOrder(_key: string, value: unknown): unknown {
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).filter(([, member]) => member !== null);
  return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function promptDigest(text: string): string {
  return `sha256:${sha256(text).slice(0, 12)}`;
}

const SAMPLING = ["temperature", "top_p", "reasoning_effort", "reasoning_tokens", "thinking", "system_message"];

/** Of a prompt, and of those settings that change a model's answers. Seeds and time-outs do not make a new system. */
export function setupDigest(prompt: unknown, settings: unknown): string {
  return promptDigest(digestOf([prompt, SAMPLING.map((name) => (isJsonObject(settings) ? settings[name] : null))]));
}

/** An ISO 8601 time, as harnesses write them. One without a zone is taken as UTC; 01/02/2026 is not guessed. */
export function momentOf(text: string | null | undefined): number | null {
  if (!text || /^\s*\d{1,2}[./-]/.test(text)) return null;
  const time = Date.parse(/[T ][\d:.]+$/.test(text) ? `${text}Z` : text);
  return Number.isNaN(time) ? null : time;
}

export function millisecondsOf(seconds: number | null | undefined): number | null {
  return typeof seconds === "number" && Number.isFinite(seconds) ? Math.round(seconds * 1000) : null;
}

/** τ-bench's own test of success. */
export function isFullReward(reward: number): boolean {
  return Math.abs(reward - 1) <= 1e-6;
}
