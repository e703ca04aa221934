import { RungsError } from "../../api/errors.js";

export type Environment = Record<string, string | undefined>;

export interface ExportSettings {
  url: URL;
  headers: Headers;
  timeout_ms: number;
  gzip: boolean;
  resource: Record<string, string>;
}

/** From OpenTelemetry's standard variables. Null unless they name an endpoint. Throws for what cannot be honoured. */
export function exportSettings(env: Environment): ExportSettings | null {
  const option = (name: string): string | undefined =>
    env[`OTEL_EXPORTER_OTLP_TRACES_${name}`]?.trim() || env[`OTEL_EXPORTER_OTLP_${name}`]?.trim() || undefined;
  const exporters = (env.OTEL_TRACES_EXPORTER || "otlp").toLowerCase().split(",");
  const wanted = exporters.some((each) => each.trim() === "otlp") && env.OTEL_SDK_DISABLED?.toLowerCase() !== "true";
  const endpoint = option("ENDPOINT");
  if (!wanted || endpoint === undefined) return null;

  // No value is quoted: an endpoint or a header may hold a secret.
  const url = URL.canParse(endpoint) ? new URL(endpoint) : null;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    throw refusal("OTEL_EXPORTER_OTLP_ENDPOINT must be an http or https URL with no user name");
  if (!env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT?.trim()) url.pathname = `${url.pathname.replace(/\/$/, "")}/v1/traces`;
  if (option("PROTOCOL")?.toLowerCase() === "grpc")
    throw refusal("OTEL_EXPORTER_OTLP_PROTOCOL is grpc, and Rungs sends only over HTTP");
  const timeout_ms = Number(option("TIMEOUT") ?? 10_000);
  if (!Number.isInteger(timeout_ms) || timeout_ms <= 0 || timeout_ms >= 2 ** 31)
    throw refusal("OTEL_EXPORTER_OTLP_TIMEOUT must be a number of milliseconds");

  const resource = { "service.name": "rungs", ...pairsIn(env.OTEL_RESOURCE_ATTRIBUTES, "OTEL_RESOURCE_ATTRIBUTES") };
  return {
    url,
    headers: headersOf(pairsIn(option("HEADERS"), "OTEL_EXPORTER_OTLP_HEADERS")),
    timeout_ms,
    gzip: option("COMPRESSION")?.toLowerCase() === "gzip",
    resource: env.OTEL_SERVICE_NAME ? { ...resource, "service.name": env.OTEL_SERVICE_NAME } : resource,
  };
}

function refusal(fault: string): RungsError {
  return new RungsError("invalid_input", `${fault}.`);
}

function pairsIn(text: string | undefined, variable: string): Record<string, string> {
  const entries = (text ?? "").split(",").filter((pair) => pair.trim() !== "");
  try {
    return Object.fromEntries(
      entries.map((pair) => {
        const at = pair.indexOf("=");
        if (at < 1) throw new RangeError();
        return [pair.slice(0, at).trim(), decodeURIComponent(pair.slice(at + 1).trim())];
      }),
    );
  } catch {
    throw refusal(`${variable} must be name=value pairs, percent-encoded, with commas between`);
  }
}

function headersOf(pairs: Record<string, string>): Headers {
  try {
    return new Headers(pairs);
  } catch {
    throw refusal("OTEL_EXPORTER_OTLP_HEADERS has a name or value that HTTP does not allow");
  }
}
