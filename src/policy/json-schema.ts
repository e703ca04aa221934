import * as z from "zod";
import type { JsonObject } from "../api/common.js";
import { layout } from "./schema.js";
import { type Field, type Fields, name, type Value } from "./schema-values.js";

const BLANK = { type: "null" };
const ANY_MAP = { type: "object" };

/** The JSON Schema of rungs.yaml, for editors. References and CEL are checked only by the loader. */
export function policyJsonSchema(): JsonObject {
  const keys = layout();
  const use = (definition: string): JsonObject => ({ $ref: `#/definitions/${definition}` });
  const orBlank = (schema: JsonObject): JsonObject => ({ anyOf: [schema, BLANK] });
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "Rungs policy",
    description: "What each agent may do, and what each of its actions must show to do it alone.",
    ...section(keys.file, {
      bars: byName(orBlank(use("bar"))),
      agents: byName(orBlank(use("agent"))),
      notify: use("target"),
      judges: byName(section(keys.judge, { price: section(keys.price) })),
      evals: byName(use("eval")),
      board: orBlank(section(keys.board, { holdout: orBlank(section(keys.holdout)) })),
    }),
    definitions: {
      bar: section(keys.bar, {
        success: { anyOf: [single(keys.bar.success.value), section(keys.success)] },
        evals: orBlank(section(keys.evals)),
        scores: byName(section(keys.threshold)),
      }),
      eval: section(keys.eval, {
        checks: byName(section(keys.item_check, { schema: ANY_MAP })),
        dials: byName(section(keys.dial)),
        sample: orBlank(section(keys.sample)),
        trust: orBlank(section(keys.trust)),
        known_failures: section(keys.bad_item, { item: ANY_MAP }),
      }),
      agent: section(keys.agent, { ratchet: use("ratchet"), actions: byName(use("action")) }),
      ratchet: section(keys.ratchet),
      action: section(keys.action, {
        limits: use("limit"),
        checks: use("check"),
        known_failures: section(keys.bad_call, { args: ANY_MAP, context: ANY_MAP }),
        approvers: use("quorum"),
        signers: use("quorum"),
        canaries: section(keys.canaries, { faults: use("fault") }),
      }),
      fault: section(keys.fault, { set: byName({ type: ["string", "number", "boolean", "null"] }) }),
      quorum: { anyOf: [single(keys.quorum.count.value), section(keys.quorum)] },
      limit: section(keys.limit),
      check: { ...section(keys.check), oneOf: [having("expr"), having("url")] },
      target: {
        ...section(keys.target, { webhook: use("webhook"), slack: use("slack") }),
        oneOf: [having("webhook"), having("slack")],
      },
      webhook: { ...section(keys.webhook), oneOf: [having("url"), having("url_env")] },
      slack: section(keys.slack, { reviewers: byName(single(name())) }),
    },
  };
}

function section(fields: Fields, nested: Record<string, JsonObject> = {}): JsonObject {
  const required = Object.keys(fields).filter((key) => fields[key]?.required);
  const properties = Object.entries(fields).map(([key, field]) => [key, property(field, nested[key])]);
  return {
    type: "object",
    properties: Object.fromEntries(properties),
    ...(required.length > 0 ? { required } : {}),
    additionalProperties: false,
  };
}

function property({ description, value, fallback, list, required }: Field, nested: JsonObject | undefined): JsonObject {
  const item = nested ?? single(value as Value<unknown>);
  const array = { type: "array", items: item };
  return {
    description,
    ...(fallback === undefined ? {} : { default: fallback }),
    ...(list ? { anyOf: required ? [{ ...array, minItems: 1 }, item] : [array, item, BLANK] } : item),
  };
}

function having(key: string): JsonObject {
  return { type: "object", properties: { [key]: {} }, required: [key] };
}

function byName(value: JsonObject): JsonObject {
  return { type: ["object", "null"], propertyNames: single(name()), additionalProperties: value };
}

function single({ schema }: Value<unknown>): JsonObject {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: "input", target: "draft-7" });
  return rest as JsonObject;
}
