import * as z from "zod";
import manifest from "../../package.json" with { type: "json" };
import { ERROR_CODES } from "../api/errors.js";
import { rolesFor } from "../api/permissions.js";
import { CALLBACKS, ROUTES } from "../app/routes.js";
import type { Route } from "../core/route.js";
import { signInInput, signInReply } from "./browser/sessions.js";
import { PROTOCOLS } from "./protocols/list.js";

type Schema = z.core.JSONSchema.JSONSchema;

const problem = z
  .strictObject({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    detail: z.string(),
    code: z.enum(ERROR_CODES).describe("Stable. Branch on this, never on `detail`."),
    problems: z
      .array(
        z.strictObject({
          message: z.string(),
          file: z.string().optional(),
          line: z.int().optional(),
          column: z.int().optional(),
          fix: z.string().optional(),
        }),
      )
      .optional(),
  })
  .meta({ id: "ProblemDetails" });

/** OpenAPI 3.1, from the schemas that check each route's input and that the tests hold its replies to. */
export function openApiDocument(): object {
  const schemas: Record<string, unknown> = {};
  const convert = (schema: z.ZodType, io: "input" | "output"): Schema => {
    // Inside an object, a named schema comes out as a reference even when it is the whole of a reply.
    const converted = z.toJSONSchema(z.object({ schema }), { io, override: ({ jsonSchema }) => tidy(jsonSchema, io) });
    const { properties, $defs } = JSON.parse(JSON.stringify(converted).replaceAll("#/$defs/", "#/components/schemas/"));
    Object.assign(schemas, $defs);
    return properties.schema;
  };
  const failure = { default: { $ref: "#/components/responses/Problem" } };
  const paths: Record<string, Record<string, object>> = {};
  const add = (path: string, method: string, operation: object): void => {
    paths[path] = { ...paths[path], [method.toLowerCase()]: operation };
  };

  for (const [tag, routes] of Object.entries(ROUTES)) {
    for (const route of routes) {
      const roles = rolesFor(route.permission);
      add(route.path, route.method, {
        operationId: route.name,
        tags: [tag],
        summary: route.summary,
        description: `Roles: ${roles.join(", ")}.`,
        "x-roles": roles,
        ...inputsOf(route, route.input && convert(route.input, "input")),
        responses: {
          200: { description: "Done.", content: contentOf(route, convert(route.reply, "output")) },
          ...failure,
        },
      });
    }
  }
  for (const { name: tag, routes, refusal_types } of PROTOCOLS) {
    const content = Object.fromEntries(refusal_types.map((type) => [type, {}]));
    for (const { name, method, path, summary, roles, media_type, input, reply } of routes) {
      const forms = (schema: Schema): object => ({
        "application/json": { schema },
        ...(media_type && { [media_type]: {} }),
      });
      add(path, method, {
        operationId: name,
        tags: [tag],
        summary,
        ...(roles ? { description: `Roles: ${roles.join(", ")}.`, "x-roles": roles } : { security: [] }),
        requestBody: input && { required: true, content: forms(convert(input, "input")) },
        responses: {
          200: { description: "Done.", content: forms(convert(reply, "output")) },
          default: { description: `An error, as ${tag} words it.`, content },
        },
      });
    }
  }
  const plain = (operationId: string, summary: string): object => ({
    operationId,
    tags: ["Operation"],
    summary,
    security: [],
    responses: { 200: { description: "Done." }, ...failure },
  });
  for (const { name, path, summary, media_type } of CALLBACKS) {
    add(path, "POST", { ...plain(name, summary), tags: ["Callbacks"], requestBody: { content: { [media_type]: {} } } });
  }
  const asJson = (schema: Schema): object => ({ "application/json": { schema } });
  const session = { 200: { description: "Done.", content: asJson(convert(signInReply, "output")) }, ...failure };
  const redirect = { 303: { description: "Onwards, or to the console's #/sign-in?error=CODE." }, ...failure };
  const forBrowsers = (operationId: string, summary: string, rest: object): object => ({
    ...plain(operationId, summary),
    tags: ["Sign-in"],
    ...rest,
  });
  const inQuery = (...names: string[]): object[] =>
    names.map((name) => ({ name, in: "query", schema: { type: "string" } }));
  add("/v1/session", "GET", forBrowsers("getSession", "Say who is signed in, if anyone", { responses: session }));
  add(
    "/v1/session",
    "POST",
    forBrowsers("signIn", "Trade a person's token for a cookie that every route takes", {
      description: "With the cookie, every request but a GET needs `csrf` in the header X-CSRF-Token.",
      requestBody: { required: true, content: asJson(convert(signInInput, "input")) },
      responses: session,
    }),
  );
  add("/v1/session/end", "POST", forBrowsers("signOut", "End the session, on every server", { responses: session }));
  add(
    "/v1/session/oidc",
    "GET",
    forBrowsers("beginOidc", "Go to the OpenID provider, and then to the view `next`", {
      parameters: inQuery("next"),
      responses: redirect,
    }),
  );
  add(
    "/v1/session/oidc/callback",
    "GET",
    forBrowsers("finishOidc", "Come back from the provider, and get the cookie", {
      parameters: inQuery("code", "state", "iss", "error"),
      responses: redirect,
    }),
  );
  add("/healthz", "GET", plain("health", "Say that the process is alive"));
  add("/readyz", "GET", plain("readiness", "Say that the database answers and the server is not shutting down"));
  add("/openapi.json", "GET", plain("openapi", "Give this document"));
  add("/metrics", "GET", {
    ...plain("metrics", "Give Prometheus metrics"),
    security: undefined,
    "x-roles": rolesFor("verify the ledger"),
  });

  const content = { "application/problem+json": { schema: convert(problem, "output") } };
  return {
    openapi: "3.1.0",
    servers: [{ url: "/" }],
    info: {
      title: "Rungs",
      version: manifest.version,
      description: manifest.description,
      license: { name: "MIT", identifier: "MIT" },
    },
    security: [{ token: [] }],
    paths,
    components: {
      schemas,
      responses: { Problem: { description: "RFC 9457 problem details.", content } },
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
    },
  };
}

/** Replies gain fields in later releases, so a client generated from this must not refuse them. */
function tidy(schema: Schema, io: "input" | "output"): void {
  if (io === "output" && schema.additionalProperties === false) delete schema.additionalProperties;
  if (schema.format) delete schema.pattern;
  if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum;
  if (schema.minimum === Number.MIN_SAFE_INTEGER) delete schema.minimum;
}

function inputsOf({ method, path }: Route, input: Schema | undefined): object {
  const inPath = [...path.matchAll(/{(\w+)}/g)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
  if (method !== "GET") {
    const requestBody = input && {
      required: Boolean(input.required),
      content: { "application/json": { schema: input } },
    };
    return { parameters: inPath, requestBody };
  }
  const inQuery = Object.entries(input?.properties ?? {}).map(([name, schema]) => ({
    name,
    in: "query",
    required: input?.required?.includes(name) ?? false,
    schema,
  }));
  return { parameters: [...inPath, ...inQuery] };
}

function contentOf({ streams }: Route, schema: Schema): object {
  if (streams === "events") return { "text/event-stream": { schema } };
  const lines = { description: "Lines of {done, total}, and then one of {result} or {problem}.", type: "string" };
  return { "application/json": { schema }, ...(streams && { "application/x-ndjson": { schema: lines } }) };
}
