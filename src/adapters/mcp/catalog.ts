import { createHash } from "node:crypto";
import type { Json } from "../../api/common.js";
import { isJsonObject, nameFault } from "../../api/json.js";
import type { Agent } from "../../api/rungs.js";
import { type Frame, field, statelessVersion } from "./frames.js";
import { type Definition, MAX_TOOLS, readToolPages, toolsIn } from "./tool-pages.js";
import { type Exchange, type Upstream, UpstreamFailure } from "./upstream.js";

/** A server need not announce a change, so a list that is older than this is read again before a call. */
const FRESH_MS = 60_000;
const LIST_TIMEOUT_MS = 30_000;
const TOOLS_PER_REPORT = 1000;
/** What a model is told of a tool. Icons and `_meta` may change without making it another tool. */
const TOLD = ["title", "description", "inputSchema", "outputSchema", "annotations"];

/** Keeps the gate told of what the upstream's tools are, so that one which changes starts a new attempt. */
export class Catalog {
  readonly #agent: Agent;
  readonly #source: string;
  readonly #schemas = new Map<string, Json | undefined>();
  #freshUntil = 0;
  #changes = 0;
  #reading: Promise<void> | null = null;

  constructor(agent: Agent, source: string) {
    this.#agent = agent;
    this.#source = source;
  }

  get fresh(): boolean {
    return performance.now() < this.#freshUntil;
  }

  schemaOf(tool: string): Json | undefined {
    return this.#schemas.get(tool);
  }

  forget(): void {
    this.#changes++;
    this.#freshUntil = 0;
  }

  /** Takes in a page that the client asks for. If the gate cannot be told now, it is told before the next call. */
  async observe(request: Frame, answer: Promise<Frame>): Promise<void> {
    const changes = this.#changes;
    const { result } = (await answer).message;
    if (result === undefined) return;
    const whole = !field(request.message, "params", "cursor") && !field(result, "nextCursor");
    await this.#report(toolsIn(result), whole, changes).catch(() => this.forget());
  }

  /** Lists the tools on behalf of a client that is about to call one. Calls that come together share one listing. */
  refresh(upstream: Upstream, call: Frame, exchange: Omit<Exchange, "signal">, closing: AbortSignal): Promise<void> {
    const read = async (): Promise<void> => {
      const changes = this.#changes;
      const late = new AbortController();
      const giveUp = (): void => late.abort();
      const timer = setTimeout(giveUp, LIST_TIMEOUT_MS);
      closing.addEventListener("abort", giveUp);
      const tools = await readToolPages(upstream, envelopeOf(call), { ...exchange, signal: late.signal })
        .catch((error: unknown) => {
          if (!late.signal.aborted || closing.aborted) throw error;
          throw new UpstreamFailure("The MCP server did not answer tools/list within 30 seconds.", false);
        })
        .finally(() => {
          clearTimeout(timer);
          closing.removeEventListener("abort", giveUp);
        });
      await this.#report(tools, true, changes);
    };
    this.#reading ??= read().finally(() => {
      this.#reading = null;
    });
    return this.#reading;
  }

  async #report(listed: Definition[], whole: boolean, changes: number): Promise<void> {
    // The gate refuses a call to a tool with such a name, so it has no attempt to restart.
    const usable = listed.filter(({ name }) => nameFault(name) === null);
    const tools = usable.map((tool) => ({ name: tool.name, definition: { sha256: digestOf(tool) } }));
    for (let from = 0; from < tools.length; from += TOOLS_PER_REPORT) {
      await this.#agent.describeTools({ source: this.#source, tools: tools.slice(from, from + TOOLS_PER_REPORT) });
    }
    if (whole || this.#schemas.size > MAX_TOOLS) this.#schemas.clear();
    for (const { name, inputSchema } of usable) this.#schemas.set(name, inputSchema);
    if (whole && changes === this.#changes) this.#freshUntil = performance.now() + FRESH_MS;
  }
}

function envelopeOf(call: Frame): { _meta?: Record<string, Json> } {
  const meta = field(call.message, "params", "_meta");
  if (statelessVersion(call) === undefined || !isJsonObject(meta)) return {};
  const standard = /^io\.modelcontextprotocol\/(protocolVersion|clientInfo|clientCapabilities)$/;
  return { _meta: Object.fromEntries(Object.entries(meta).filter(([key]) => standard.test(key))) };
}

/** Hashed here, so that no size or character in a definition can keep it from being reported. */
function digestOf(tool: Definition): string {
  const sorted = (_: string, value: Json): Json =>
    isJsonObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  const told = Object.fromEntries(TOLD.map((key) => [key, tool[key]]));
  return createHash("sha256").update(JSON.stringify(told, sorted)).digest("hex");
}
