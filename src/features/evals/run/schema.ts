import { createContext, Script } from "node:vm";
import type { Options } from "ajv";
import type { JsonObject } from "../../../api/common.js";
import { messageOf, RungsError } from "../../../api/errors.js";
import { number, quoted } from "../../../policy/wording.js";

/** A misspelt keyword is refused, since it would pass every item. `format` only annotates, as in draft 2020-12. */
const OPTIONS: Options = {
  strict: false,
  strictSchema: true,
  allowMatchingProperties: true,
  validateFormats: false,
  ownProperties: true,
  logger: false,
};

/** A pattern may backtrack without end on an agent's text, and uniqueItems compares every pair. */
const CAN_RUN_AWAY = /"(pattern|patternProperties|uniqueItems)":/;
const MAX_MS = 2000;

/** Gives a function that says how an item departs from the schema, or null. A `$ref` is never fetched. */
export async function compileSchema(
  name: string,
  schema: JsonObject,
  maxMs = MAX_MS,
): Promise<(item: JsonObject) => string | null> {
  const { $schema, ...rules } = schema;
  try {
    const Validator = await validatorFor(String($schema ?? "2020-12"));
    // Its result would be a promise, which passes for true.
    if (rules.$async) throw new Error("$async is not supported");
    const validate = new Validator(OPTIONS).compile(rules);
    const departure = (item: JsonObject): string | null => {
      if (validate(item)) return null;
      const { instancePath = "", message, params } = validate.errors?.at(-1) ?? {};
      const extra = params?.additionalProperty ?? params?.unevaluatedProperty;
      return `item${instancePath.replaceAll("/", ".")} ${message}${extra === undefined ? "" : `: ${quoted(extra)}`}`;
    };
    return CAN_RUN_AWAY.test(JSON.stringify(rules)) ? timed(departure, maxMs) : departure;
  } catch (error) {
    const message = `The check ${quoted(name)} has a JSON Schema that cannot be used: ${messageOf(error)}. Mend it in the policy.`;
    throw new RungsError("invalid_policy", message, { cause: error });
  }
}

/** Only a script's time-out can interrupt a regular expression. */
function timed(departure: (item: JsonObject) => string | null, maxMs: number): (item: JsonObject) => string | null {
  const script = new Script("departure(item)");
  const context = createContext({ departure });
  return (item) => {
    context.item = item;
    try {
      return script.runInContext(context, { timeout: maxMs });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      return `its schema took over ${number(maxMs)} ms: look for a pattern that backtracks, such as (a+)+`;
    }
  };
}

async function validatorFor(draft: string) {
  if (draft.includes("2020-12")) return (await import("ajv/dist/2020.js")).default.Ajv2020;
  if (draft.includes("2019-09")) return (await import("ajv/dist/2019.js")).default.Ajv2019;
  if (draft.includes("draft-07")) return (await import("ajv")).default.Ajv;
  throw new Error("$schema must name draft 2020-12, 2019-09 or 07");
}
