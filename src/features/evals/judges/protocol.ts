import type { JsonObject } from "../../../api/common.js";
import type { JudgeDefinition } from "../../../api/eval-definitions.js";

export interface Question {
  system: string;
  user: string;
  /** JSON Schema of the reply. Make each object in it with `closedObject`. */
  schema: JsonObject;
  signal?: AbortSignal | undefined;
}

export interface Tokens {
  input: number;
  output: number;
}

export interface Completion {
  text: string;
  ending: "complete" | "refused" | "cut_off";
  /** Null where the endpoint does not say. */
  tokens: Tokens | null;
}

/** One request, never repeated. Null for a reply that is not of this protocol. */
export type Send = (question: Question, signal: AbortSignal) => Promise<Completion | null>;
export type Protocol = (judge: JudgeDefinition, key: string | null) => Send;

/** The schema of an object as providers want it: closed, with all its keys required. */
export function closedObject(properties: JsonObject): JsonObject {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}
