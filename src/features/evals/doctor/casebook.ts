import { randomUUID } from "node:crypto";
import { link, mkdir, readdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { stringify } from "yaml";
import * as z from "zod";
import { messageOf, RungsError } from "../../../api/errors.js";
import { parseInput } from "../../../core/input.js";
import { isNoSuchFile, readWhole } from "../../../formats/lines.js";
import { parseYamlValue } from "../../../policy/read-json.js";
import { FAILURE_KINDS } from "./failure.js";

export const ORIGINS = ["real", "synthetic"] as const;
export type Origin = (typeof ORIGINS)[number];

const MAX_BYTES = 512 * 1024;

export const diagnosisShape = z.object({
  cause: z.string(),
  confidence: z.number(),
  evidence: z.array(z.string()),
  next_step: z.string(),
});
export type Diagnosis = z.output<typeof diagnosisShape>;

export const failureShape = z.object({
  id: z.string().regex(/^fail_[0-9a-f]{20}$/),
  kind: z.enum(FAILURE_KINDS),
  stage: z.string(),
});

const caseShape = z.strictObject({
  origin: z.enum(ORIGINS),
  note: z.string().optional(),
  /** The right answer, once a person has given it. */
  cause: z.string().nullable().default(null),
  /** The rest, but for `context`, is the doctor's record of a failure that it woke for. */
  failure: failureShape.optional(),
  time: z.iso.datetime().optional(),
  pending: z.boolean().optional(),
  diagnosis: diagnosisShape.optional(),
  decision: z.string().optional(),
  issue: z.string().nullable().optional(),
  context: z.record(z.string(), z.string()).refine((texts) => Object.keys(texts).length > 0, "must not be empty"),
});
export type Case = z.output<typeof caseShape>;
export type RealCase = Case & Required<Pick<Case, "failure" | "time">>;

export function isRecorded(found: Case): found is RealCase {
  return found.origin === "real" && found.failure !== undefined && found.time !== undefined;
}

export function casePath(casebook: string, origin: Origin, name: string): string {
  return join(casebook, origin, `${name}.yaml`);
}

export async function casePaths(casebook: string, origin: Origin): Promise<string[]> {
  const names = (await readdir(join(casebook, origin)).catch(nullIfMissing)) ?? [];
  return names.flatMap((name) => (/^[^.].*\.(ya?ml|json)$/i.test(name) ? join(casebook, origin, name) : [])).sort();
}

export async function readCase(path: string, origin: Origin): Promise<Case | null> {
  const source = await readWhole(path, MAX_BYTES, "Shorten its context.").catch((error: unknown) => {
    if (isNoSuchFile(error)) return null;
    throw error;
  });
  if (source === null) return null;
  const value = parseYamlValue(source, path);
  try {
    const found = parseInput(caseShape, value);
    if (found.origin !== origin) throw new Error(`It is a ${found.origin} case. Move it to ${found.origin}/.`);
    return found;
  } catch (error) {
    throw new RungsError("invalid_input", `${path}: ${messageOf(error).split("\n")[0]}`);
  }
}

/** Keeps the case that is there already, if any. */
export async function addCase(path: string, added: Case): Promise<void> {
  await writeWhole(path, added, link).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EEXIST") throw error;
  });
}

/** `known` stands in where the file is missing. */
export async function amendCase(casebook: string, known: RealCase, change: Partial<Case>): Promise<string> {
  const path = casePath(casebook, "real", known.failure.id);
  const { context, ...record } = { ...((await readCase(path, "real")) ?? known), ...change };
  await writeWhole(path, { ...record, context }, rename);
  return path;
}

/** Neither a crash nor a second doctor ever sees half a file. */
async function writeWhole(path: string, whole: Case, put: (from: string, to: string) => Promise<void>): Promise<void> {
  const draft = join(dirname(path), `.${randomUUID()}.tmp`);
  await mkdir(dirname(path), { recursive: true });
  try {
    await writeFile(draft, stringify(whole, { lineWidth: 0 }));
    await put(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

function nullIfMissing(error: NodeJS.ErrnoException): null {
  if (error.code === "ENOENT") return null;
  throw new RungsError("invalid_input", `Cannot read the casebook: ${error.message}`);
}
