/** A JSON Schema. */
export interface Schema {
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  additionalProperties?: Schema | boolean;
  anyOf?: Schema[];
  oneOf?: Schema[];
  type?: string | string[];
  $ref?: string;
  [keyword: string]: unknown;
}

export function field(name: string, required: boolean | undefined, schema: Schema): string {
  return `${name}${required ? "" : "?"}: ${typeOf(schema)}`;
}

/** Written like TypeScript. A keyword that has no such form is kept as it is, so that none can change unseen. */
function typeOf(schema: Schema): string {
  const {
    properties,
    required = [],
    items,
    additionalProperties: others,
    anyOf,
    oneOf,
    type,
    $ref,
    description: _,
    ...rest
  } = schema;
  // The format says what its long pattern does.
  const pattern = rest.format === "date-time" ? undefined : rest.pattern;
  const keywords = Object.entries({ ...rest, pattern, closed: others === false || undefined })
    .filter(([, value]) => value !== undefined)
    .map(
      ([keyword, value]) =>
        `${keyword}=${JSON.stringify(value, (key, each) => (key === "description" && typeof each === "string" ? undefined : each))}`,
    )
    .sort();
  const fields = [
    ...Object.entries(properties ?? {})
      .map(([name, each]) => field(name, required.includes(name), each))
      .sort(),
    ...(typeof others === "object" ? [field("[key]", true, others)] : []),
  ];
  const parts = [
    $ref && nameOf($ref),
    items && `Array<${typeOf(items)}>`,
    fields.length > 0 && `${block("{", fields)}\n}`,
    anyOf?.map(typeOf).join(" | "),
    oneOf?.map(typeOf).join(" ^ "),
  ];
  const form = parts.filter(Boolean).join(" & ") || [type ?? "any"].flat().join(" | ");
  return keywords.length > 0 ? `${form} (${keywords.join(" ")})` : form;
}

export function nameOf(reference: string): string {
  return reference.replace(/.*\//, "");
}

export function block(heading: string, lines: string[]): string {
  return [heading, ...lines].join("\n").replaceAll("\n", "\n  ");
}
