import * as z from "zod";
import { formatDuration, parseDuration } from "./duration.js";
import { isName, MAX_NAME_LENGTH } from "./names.js";
import { alternatives, didYouMean } from "./wording.js";

/** A kind of single value: how to read it, and what to say when that fails. */
export interface Value<Output> {
  schema: z.ZodType<Output>;
  /** Completes "must be ...". */
  expected: string;
  fix: (typed: string) => string;
}

/** One key of the file. Without a `value`, it holds further keys, which its reader takes apart. */
export interface Field<Output = unknown> {
  description: string;
  value?: Value<Output>;
  /** As it would be written in the file. */
  fallback?: string | number | boolean;
  list?: true;
  /** An example, for a key that must be present. */
  required?: string;
}

export type Fields = Record<string, Field>;

const TEN_YEARS = 3650 * 86_400_000;
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)$/;

export function name(): Value<string> {
  return {
    schema: z.string().min(1).max(MAX_NAME_LENGTH).refine(isName),
    expected: `a name of 1 to ${MAX_NAME_LENGTH} characters, with no control characters`,
    fix: () => "Write a short name on one line.",
  };
}

export function text(): Value<string> {
  return { schema: z.string(), expected: "text", fix: () => "Write it on the key's line, in single quotes." };
}

export function optional<Output>(value: Value<Output>): Value<Output | null> {
  return { ...value, schema: value.schema.nullable() };
}

export function word<const Word extends string>(words: readonly Word[]): Value<Word> {
  return {
    schema: z.preprocess((typed) => (typeof typed === "string" ? typed.trim().toLowerCase() : typed), z.enum(words)),
    expected: alternatives(words),
    fix: (typed) => didYouMean(typed, words) ?? "Choose one of these.",
  };
}

export function flag(): Value<boolean> {
  const spelt = (typed: unknown): unknown => z.stringbool().safeParse(typed).data ?? typed;
  return { schema: z.preprocess(spelt, z.boolean()), expected: "true or false", fix: () => "Choose one of these." };
}

export function share(min: number, max: number): Value<number> {
  return {
    schema: numeric(z.number().min(min).max(max)),
    expected: `a number from ${min} to ${max}`,
    fix: (typed) => {
      const number = Number(typed.replace(",", ".").replace(/\s*%$/, "") || Number.NaN);
      const meant = typed.endsWith("%") || number > 1 ? Number((number / 100).toPrecision(12)) : number;
      return meant >= min && meant <= max ? `Write ${meant}.` : "Write a share in that range, such as 0.95 for 95%.";
    },
  };
}

export function count(min: number, max: number): Value<number> {
  return {
    schema: numeric(z.int().min(min).max(max)),
    expected: `a whole number from ${min} to ${max}`,
    fix: () => "Write it in plain digits, within that range.",
  };
}

export function amount(): Value<number> {
  return {
    schema: numeric(z.number().min(0)),
    expected: "a finite number, 0 or more",
    fix: () => "Write it in plain digits, with no unit and no thousands separator.",
  };
}

function numeric(schema: z.ZodNumber): z.ZodType<number> {
  return z.preprocess((typed) => (typeof typed === "string" && DECIMAL.test(typed) ? Number(typed) : typed), schema);
}

export function duration(min: 0 | 1, max = TEN_YEARS): Value<number> {
  const written = z.string().meta({ pattern: "^\\s*(0|(\\d+(\\.\\d+)?\\s*[A-Za-z]+\\s*)+)$" });
  return {
    schema: (min === 0 ? z.union([written, z.literal(0)]) : written)
      .transform((typed) => parseDuration(String(typed)))
      .pipe(z.number().min(min).max(max)),
    expected: min === 0 ? "a duration" : "a duration above zero",
    fix: (typed) => {
      if (DECIMAL.test(typed) && Number(typed) > 0) return `Add a unit: ${typed}s, ${typed}m, ${typed}h or ${typed}d.`;
      if ((parseDuration(typed) ?? 0) > max) return `The longest is ${formatDuration(max)}.`;
      return "Write it like 500ms, 90s, 5m, 24h, 7d or 2w.";
    },
  };
}

export function period(): Value<number | "run"> {
  const rolling = duration(1);
  return {
    schema: z.union([word(["run"]).schema, rolling.schema]),
    expected: `run or ${rolling.expected}`,
    fix: (typed) =>
      parseDuration(`1${typed}`) && !/^\d/.test(typed)
        ? `Write 1 ${typed}.`
        : (didYouMean(typed, ["run"]) ?? rolling.fix(typed)),
  };
}

export function webAddress(): Value<string> {
  // fetch refuses a URL with credentials, and the policy is stored in the ledger.
  const hasNoCredentials = (url: string): boolean => !/^[^/]*\/\/[^/?#]*@/.test(url);
  return {
    schema: z.url({ protocol: /^https?$/ }).refine((url) => /^https?:\/\//i.test(url) && hasNoCredentials(url)),
    expected: "an http or https URL with no user name or password",
    fix: () => "Write it like https://checks.example.com/refund.",
  };
}
