import * as z from "zod";
import { messageOf, RungsError } from "../../api/errors.js";
import { name, parseInput } from "../../core/input.js";
import { parseYamlValue } from "../../policy/read-json.js";

const STEP = /^(?:\{[A-Za-z_]\w*\}|(?!\.+$)[\w.~:@-]+)$/;
/** They steer the connection or the routing, so a caller's own must never reach the upstream. */
const NEVER_PASSED =
  /^(host|connection|upgrade|te|range|cookie|authorization|forwarded|idempotency-key|accept-encoding|transfer-encoding|(content|proxy|rungs|x-forwarded|x-original|x-rewrite)-.*|.*-method(-override)?)$/;

const header = z
  .string()
  .regex(/^[\w-]+$/, "must be a header's name")
  .toLowerCase();
const variable = z.string().regex(/^[A-Za-z_]\w*$/, "must be the name of an environment variable, and not its value");

const routeInput = z.strictObject({
  tool: name,
  method: z
    .string()
    .toUpperCase()
    .pipe(z.enum(["GET", "POST", "PUT", "PATCH", "DELETE"])),
  path: z
    .string()
    .refine(
      (path) => path.startsWith("/") && stepsOf(path).every((step) => STEP.test(step)),
      "must be like /orders/{order}/refunds",
    ),
});

const upstreamInput = z.strictObject({
  url: z.string().refine(isBaseUrl, "must be an http:// or https:// address, with no credentials or query"),
  secret_env: variable,
  secret_header: header.default("authorization"),
  secret_prefix: z
    .string()
    .regex(/^[ -~]*$/)
    .optional(),
  headers: z.record(header, z.string().regex(/^[ -~]*$/, "must be plain text")).default({}),
  pass_headers: z.array(header.refine((each) => !NEVER_PASSED.test(each), "cannot be passed on")).default([]),
  timeout: z.number().positive().max(600).default(30),
  routes: z.array(routeInput).min(1),
});

const configInput = z.strictObject({
  caller_key_env: variable.optional(),
  upstreams: z.record(z.string().regex(/^[\w-]+$/, "must be letters, digits, - and _"), upstreamInput),
});

export type GatewayRoute = z.output<typeof routeInput>;
export type Upstream = z.output<typeof upstreamInput> & { name: string; secret: string };

export interface GatewayConfig {
  /** What a caller must show. It opens the gateway, and nothing else. */
  caller_key: string | null;
  upstreams: Map<string, Upstream>;
}

export function stepsOf(path: string): string[] {
  return path.split("/").filter(Boolean);
}

function isBaseUrl(text: string): boolean {
  const url = URL.parse(text);
  return url !== null && /^https?:$/.test(url.protocol) && !(url.username || url.password || url.search || url.hash);
}

export function parseGatewayConfig(text: string, file: string, env: NodeJS.ProcessEnv): GatewayConfig {
  const refuse = (message: string): never => {
    throw new RungsError("invalid_input", `${file}: ${message}`);
  };
  // A short secret would be found, and masked, all over innocent replies.
  const secretIn = (variable: string): string => {
    const value = env[variable]?.trim() ?? "";
    return /^[!-~]{8,}$/.test(value)
      ? value
      : refuse(`Set ${variable} to a secret of 8 or more characters, with no space.`);
  };
  const value = parseYamlValue(text, file);
  let config: z.output<typeof configInput>;
  try {
    config = parseInput(configInput, value);
  } catch (error) {
    return refuse(messageOf(error));
  }

  const upstreams = Object.entries(config.upstreams).map(([name, given]) => ({
    ...given,
    name,
    secret: secretIn(given.secret_env),
  }));
  const caller_key = config.caller_key_env === undefined ? null : secretIn(config.caller_key_env);
  if (upstreams.some(({ secret }) => secret === caller_key))
    refuse("The caller's key must not be an upstream's secret.");
  // A decision names only its tool, so an approval for one route must not be good for another.
  const tools = upstreams.flatMap(({ routes }) => routes.map(({ tool }) => tool));
  const twice = tools.find((tool, at) => tools.indexOf(tool) !== at);
  if (twice !== undefined) refuse(`Two routes have the tool ${twice}. Give each its own; one action can list both.`);
  return { caller_key, upstreams: new Map(upstreams.map((each) => [each.name, each])) };
}
