import * as z from "zod";
import type { Json } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";
import { isJsonObject } from "../../api/json.js";
import { parseInput } from "../../core/input.js";
import { type GatewayConfig, type GatewayRoute, stepsOf, type Upstream } from "./config.js";

/** Between a request and a call's arguments. The upstream is sent only what is built again from the released ones. */

/** Anything that an upstream might read as another path, were it to decode twice or cut at a semicolon. */
const UNSAFE_STEP = /^\.*$|[/\\%;\p{Cc}]/u;

/** PHP reads a dot in a name as an underscore, and drops the spaces before it. */
const noMethod = z.refine<unknown>(
  (given) => !(isJsonObject(given) && Object.keys(given).some((name) => /^ *[_.]method$/.test(name))),
  "must not have `_method`, which some servers obey",
);

const fields = z.record(z.string(), z.union([z.string(), z.array(z.string())])).check(noMethod);

const restArgs = z.strictObject({
  path: z.record(
    z.string(),
    z.string().refine((step) => !UNSAFE_STEP.test(step), "must be one plain step of a path"),
  ),
  query: fields,
  headers: z.record(z.string(), z.string().regex(/^[ -~]*$/, "must be plain text")).optional(),
  body: (z.unknown() as z.ZodType<Json>).check(noMethod).optional(),
  form: fields.optional(),
});

export type RestArgs = z.output<typeof restArgs>;

export interface Target {
  upstream: Upstream;
  route: GatewayRoute;
  path: RestArgs["path"];
}

export function checkedArgs(args: unknown): RestArgs {
  return parseInput(restArgs, args, "args");
}

const isParameter = (step: string): boolean => step.startsWith("{");

/** Sorts a fixed step before a parameter, from the left. */
const rankOf = ({ path }: GatewayRoute): string =>
  stepsOf(path)
    .map((step) => Number(isParameter(step)))
    .join("");

/** Many servers ignore a step's case and spaces, or take what follows a dot for a format. */
function mayBeReadAs(step: string, fixed: string): boolean {
  return `${step.trim().toLowerCase()}.`.startsWith(`${fixed.toLowerCase()}.`);
}

/** `url` has had its dot steps resolved. */
export function findTarget({ upstreams }: GatewayConfig, method: string, url: URL): Target {
  const [name = "", ...steps] = stepsOf(url.pathname).map(decodeURIComponent);
  const upstream = upstreams.get(name);
  const fitting = (same: (step: string, fixed: string) => boolean): GatewayRoute[] =>
    (upstream?.routes ?? []).filter((route) => {
      const pattern = stepsOf(route.path);
      const fits = (step: string, at: number): boolean => isParameter(step) || same(steps[at] ?? "", step);
      return route.method === method && pattern.length === steps.length && pattern.every(fits);
    });
  const [route] = fitting(Object.is).sort((one, other) => rankOf(one).localeCompare(rankOf(other)));
  if (!upstream || !route)
    throw new RungsError("not_found", "The gateway has no route for this method and path, so nothing was sent.");
  const rival = fitting(mayBeReadAs).find((other) => rankOf(other) < rankOf(route));
  if (rival) throw new RungsError("invalid_input", `The upstream might read this path as ${rival.path}. Spell it so.`);
  const named = stepsOf(route.path).flatMap((step, at) => (isParameter(step) ? [[step.slice(1, -1), steps[at]]] : []));
  return { upstream, route, path: Object.fromEntries(named) };
}

/** A name that is given more than once has a list. */
export function fieldsIn(encoded: URLSearchParams): RestArgs["query"] {
  const found = new Map<string, string[]>();
  for (const [name, value] of encoded) if (!found.get(name)?.push(value)) found.set(name, [value]);
  return Object.fromEntries(
    [...found].map(([name, values]) => [name, values.length === 1 ? (values[0] ?? "") : values]),
  );
}

function encode(given: RestArgs["query"]): string {
  const pairs = Object.entries(given).flatMap(([name, values]) =>
    [values].flat().map((value): [string, string] => [name, value]),
  );
  return new URLSearchParams(pairs).toString();
}

export function requestFor(
  { upstream, route }: Target,
  args: RestArgs,
  decision: string,
): { url: URL; init: RequestInit } {
  const url = new URL(upstream.url);
  const path = route.path.replaceAll(/\{(\w+)\}/g, (_, name: string) => {
    if (Object.hasOwn(args.path, name)) return encodeURIComponent(args.path[name] ?? "");
    throw new RungsError("invalid_input", `args.path.${name} is missing.`);
  });
  url.pathname = url.pathname.replace(/\/+$/, "") + path;
  url.search = encode(args.query);

  const { secret, secret_header, secret_prefix = secret_header === "authorization" ? "Bearer " : "" } = upstream;
  const passed = Object.entries(args.headers ?? {}).filter(([name]) => upstream.pass_headers.includes(name));
  const body = args.form ? encode(args.form) : args.body === undefined ? undefined : JSON.stringify(args.body);
  if (body !== undefined && route.method === "GET") throw new RungsError("invalid_input", "A GET takes no body.");
  const headers = {
    ...(body !== undefined && { "content-type": args.form ? "application/x-www-form-urlencoded" : "application/json" }),
    ...Object.fromEntries(passed),
    ...upstream.headers,
    ...(route.method !== "GET" && { "idempotency-key": decision }),
    "accept-encoding": "identity",
    [secret_header]: secret_prefix + secret,
  };
  return { url, init: { method: route.method, headers, body } };
}
