import type { Options } from "ajv";
import type { JsonObject } from "../../../api/common.js";
import { messageOf, RungsError } from "../../../api/errors.js";
import { quoted } from "../../../policy/wording.js";

/** A misspelt keyword is refused, since it would pass every item. `format` only annotates, as in draft 2020-12. */
const OPTIONS: Options = {
  strict: false,
  strictSchema: true,
  allowMatchingProperties: true,
  validateFormats: false,
  ownProperties: true,
  logger: false,
};

/** Gives a function that says how an item departs from the schema, or null. A `$ref` is never fetched. */
export async function compileSchema(name: string, schema: JsonObject): Promise<(item: JsonObject) => string | null> {
  const { $schema, ...rules } = schema;
  try {
    const Validator = await validatorFor(String($schema ?? "2020-12"));
    // Its result would be a promise, which passes for true.
    if (rules.$async) throw new Error("$async is not supported");
    const validate = new Validator(OPTIONS).compile(rules);
    return (item) => {
      if (validate(item)) return null;
      const { instancePath = "", message, params } = validate.errors?.at(-1) ?? {};
      const extra = params?.additionalProperty ?? params?.unevaluatedProperty;
      return `item${instancePath.replaceAll("/", ".")} ${message}${extra === undefined ? "" : `: ${quoted(extra)}`}`;
    };
  } catch (error) {
    const message = `The check ${quoted(name)} has a JSON Schema that cannot be used: ${messageOf(error)}. Mend it in the policy.`;
    throw new RungsError("invalid_policy", message, { cause: error });
  }
}

async function validatorFor(draft: string) {
  if (draft.includes("2020-12")) return (await import("ajv/dist/2020.js")).default.Ajv2020;
  if (draft.includes("2019-09")) return (await import("ajv/dist/2019.js")).default.Ajv2019;
  if (draft.includes("draft-07")) return (await import("ajv")).default.Ajv;
  throw new Error("$schema must name draft 2020-12, 2019-09 or 07");
}
