import { code, GENERATED_NOTE, page, table } from "./markdown.js";
import { block, field, nameOf, type Schema } from "./shapes.js";

interface Message {
  $ref?: string;
  required?: boolean;
  content?: Record<string, { schema?: Schema }>;
}

interface Operation {
  operationId: string;
  tags: string[];
  summary: string;
  "x-roles"?: string[];
  parameters?: { name: string; in: string; required?: boolean; schema: Schema }[];
  requestBody?: Message;
  responses: Record<string, Message>;
}

export interface OpenApi {
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema>; responses: Record<string, Message>; securitySchemes: object };
}

/** The OpenAPI document with one line for each field, and without its wording. */
export function httpSnapshot(document: OpenApi): string {
  const { schemas, responses, securitySchemes } = document.components;
  const routes = operationsOf(document).map(({ route, operationId, parameters = [], ...operation }) =>
    block(route, [
      `operation: ${operationId}`,
      `roles: ${JSON.stringify(operation["x-roles"] ?? null)}`,
      ...parameters
        .filter((each) => each.in !== "path")
        .map((each) => field(`${each.in} ${each.name}`, each.required, each.schema)),
      ...(operation.requestBody
        ? message(operation.requestBody.required ? "body" : "body?", operation.requestBody)
        : []),
      ...Object.entries(operation.responses).flatMap(([status, reply]) => message(status, reply)),
    ]),
  );
  return page([
    `security: ${JSON.stringify(securitySchemes)}`,
    ...Object.entries(responses).flatMap(([name, reply]) => message(`response ${name}`, reply)),
    ...routes.sort(),
    ...Object.entries(schemas)
      .map(([name, schema]) => field(name, true, schema))
      .sort(),
  ]);
}

export function routesPage(document: OpenApi): string {
  const operations = operationsOf(document);
  const sections = [...new Set(operations.flatMap(({ tags }) => tags))].flatMap((tag) => [
    `## ${tag}`,
    table(
      ["Route", "Operation", "Roles", "What it does"],
      operations
        .filter(({ tags }) => tags.includes(tag))
        .map(({ route, operationId, summary, "x-roles": roles }) => [
          code(route),
          code(operationId),
          roles?.join(", ") ?? "no token",
          summary,
        ]),
    ),
  ]);
  return page([
    "# Routes",
    GENERATED_NOTE,
    "Every route of [the server](../server.md). An operation that is a [method of the library](../library.md) has its name,\nits fields and its further conditions on who may call it.",
    ...sections,
  ]);
}

function operationsOf({ paths }: OpenApi): (Operation & { route: string })[] {
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, route: `${method.toUpperCase()} ${path}` })),
  );
}

function message(name: string, { $ref, content }: Message): string[] {
  if (!content) return [$ref ? `${name}: ${nameOf($ref)}` : name];
  return Object.entries(content).map(([type, { schema = {} }]) =>
    field(type === "application/json" ? name : `${name} ${type}`, true, schema),
  );
}
