import type { Decision, ResultInput } from "./decisions.js";
import { messageOf, RungsError } from "./errors.js";
import { nameFault } from "./json.js";
import type { Agent, GuardCallOptions, GuardResult } from "./rungs.js";

export type Gate = Omit<Agent, "guard" | "runCheckpointed">;

/** A call's option that only adapters can name. It hears the verdict even if the tool then throws. */
export const ON_VERDICT = Symbol("on verdict");
type Listening = GuardCallOptions & { [ON_VERDICT]?: (decision: Decision) => void };

/** Leaves room under the limit on a result, even if every character has to be escaped. */
const MAX_OUTPUT_CHARACTERS = 160_000;

/** Errors after which the other side may or may not have acted. */
const UNCERTAIN =
  /^(AbortError|\w*Timeout\w*|\w*UserAbortError|ETIMEDOUT|ECONNABORTED|ECONNRESET|EPIPE|UND_ERR_(\w*_TIMEOUT|SOCKET))$/;

/** Found at the first call instead, such a mistake would already have released it and spent its limits. */
export function checkGuardable(tool: unknown, run: unknown, parse: unknown): void {
  const refuse = (fault: string): never => {
    throw new RungsError("invalid_input", `${fault}. Write guard("tool_name", toolFunction).`);
  };
  const fault = typeof tool === "string" ? nameFault(tool) : "must be a string";
  if (fault !== null) refuse(`The tool's name ${fault}`);
  if (typeof run !== "function") refuse(`The tool ${tool} must be a function, but is of type ${typeof run}`);
  if (parse !== undefined && typeof parse !== "function") {
    throw new RungsError("invalid_input", `The \`parse\` of ${tool} must be a function.`);
  }
}

/** Asks the gate, runs the tool only on `execute`, and reports what became of it. */
export async function runGuarded<Args, Value>(
  gate: Gate,
  tool: string,
  run: (args: Args) => Value,
  args: object,
  { signal, [ON_VERDICT]: onVerdict, ...options }: Listening = {},
): Promise<GuardResult<Awaited<Value>>> {
  if (args === undefined) {
    throw new RungsError("invalid_input", `${tool} was called with no arguments. Pass {} if it takes none.`);
  }
  const decision = await gate.decide({ ...options, tool, args }, { signal });
  onVerdict?.(decision);
  if (decision.verdict !== "execute") {
    const status = ({ shadow: "shadowed", hold: "held", deny: "denied" } as const)[decision.verdict];
    return { status, decision, message: messageFor(decision) };
  }
  return runReleased(gate, decision, run, signal);
}

export async function runReleased<Args, Value>(
  gate: Pick<Gate, "reportResult">,
  decision: Decision,
  run: (args: Args) => Value,
  signal?: AbortSignal,
): Promise<GuardResult<Awaited<Value>>> {
  // If one of these reports is lost, the decision turns unknown, and the tool's own error is the one to throw.
  const reportQuietly = (result: ResultInput): Promise<unknown> =>
    gate.reportResult(decision.id, result).catch(() => undefined);
  if (signal?.aborted) {
    await reportQuietly({ status: "failed", output: "The call was aborted before the tool started." });
    signal.throwIfAborted();
  }
  let value: Awaited<Value>;
  try {
    value = await run(decision.args as Args);
  } catch (error) {
    const status = signal?.aborted || isUncertain(error) ? "unknown" : "failed";
    await reportQuietly({ status, output: storableText(describeThrown(error)) });
    throw error;
  }

  try {
    const finished = await reportRun(gate, decision.id, "succeeded", () => asJson(value));
    return { status: "executed", value, decision: finished, message: messageFor(finished) };
  } catch (error) {
    if (!(error instanceof RungsError)) throw error;
    return { status: "executed", value, decision, message: messageFor(decision), unrecorded: error };
  }
}

/** The tool has run, so an output that cannot be stored must not cost the record of that. */
export async function reportRun(
  gate: Pick<Gate, "reportResult">,
  id: string,
  status: ResultInput["status"],
  output: () => unknown,
): Promise<Decision> {
  try {
    return await gate.reportResult(id, { status, output: output() });
  } catch (error) {
    if (!(error instanceof RungsError && (error.code === "too_large" || error.code === "invalid_input"))) throw error;
    return gate.reportResult(id, { status, output: storableText(`[not stored: ${error.message}]`) });
  }
}

function asJson(value: unknown): unknown {
  if (typeof value === "string") return storableText(value);
  try {
    const text = JSON.stringify(value, (_, each) => (typeof each === "bigint" ? String(each) : each));
    return text === undefined ? undefined : JSON.parse(text);
  } catch (error) {
    throw new RungsError("invalid_input", "the value has no JSON form", { cause: error });
  }
}

export function storableText(text: string): string {
  const kept = text.length > MAX_OUTPUT_CHARACTERS ? `${text.slice(0, MAX_OUTPUT_CHARACTERS)} [cut short]` : text;
  return kept.toWellFormed().replaceAll("\0", "\uFFFD");
}

export function describeThrown(error: unknown): string {
  try {
    return error instanceof Error ? String(error) : `Error: ${messageOf(error)}`;
  } catch {
    return "Error: the tool threw a value that has no text.";
  }
}

/** Goes by shape, since a client may throw a plain object, or an error from another realm. */
function isUncertain(error: unknown, depth = 0): boolean {
  if (typeof error !== "object" || error === null || depth > 5) return false;
  const { name, code, cause, errors }: Record<string, unknown> = Object(error);
  const labels = [name, code, error.constructor?.name];
  if (labels.some((label) => typeof label === "string" && UNCERTAIN.test(label))) return true;
  return [cause, ...(Array.isArray(errors) ? errors : [])].some((inner) => isUncertain(inner, depth + 1));
}

/** What to tell the model. Nothing that did not run may read as a success. */
export function messageFor(decision: Decision): string {
  const { tool, reason, review } = decision;
  switch (decision.verdict) {
    case "execute": {
      const ran = decision.state === "failed" ? `${tool} ran and failed` : `${tool} ran`;
      return review?.edited
        ? `${ran}, but a reviewer changed its arguments to ${JSON.stringify(decision.args)}${review.reason ? ` (${review.reason})` : ""}. Do not repeat the original call.`
        : `${ran}.`;
    }
    case "shadow":
      return `${tool} did NOT run. It was only recorded, and a person does this work. Do not say that it was done.`;
    case "hold":
      return `${tool} has NOT run: it is waiting for a person. ${reason} Make the same call again later to get the answer.`;
    case "deny":
      return decision.rule === "already_released"
        ? `${tool} was NOT run again. ${reason}`
        : `${tool} was denied and did NOT run. ${reason}`;
  }
}
