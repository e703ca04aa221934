import type { Json, JsonObject } from "../../api/common.js";
import { MAX_JSON_BYTES, snapshot, snapshotObject } from "../../api/json.js";
import { launch } from "../../processes/launch.js";
import { hosting } from "./hosting.js";

const LOAD_MS = 30_000;

/** In a process of its own, a module keeps nothing between trials, and cannot hang or crash the run. */
const HOST = `
process.on("disconnect", () => process.exit());
import(process.argv[1]).then(({ default: whole, ...named }) => {
  const tools = new Map(Object.entries({ ...whole, ...named }).filter(([, each]) => typeof each === "function"));
  process.on("message", async ({ tool, args, state, context }) => {
    try {
      const given = { state, context };
      const answer = { value: (await tools.get(tool)(args, given)) ?? null, state: given.state };
      if (JSON.stringify(answer).length > ${2 * MAX_JSON_BYTES}) throw "Its output or the state is over 1 MiB.";
      process.send(answer);
    } catch (error) {
      process.send({ error: String(error?.stack ?? error).split("\\n", 2).join("").slice(0, 2000) });
    }
  });
  process.send({ names: [...tools.keys()] });
}, (error) => process.send({ error: String(error).slice(0, 2000) }));
`;

export interface ToolsPlace {
  folder: string;
  tools: string;
}

export interface ToolRequest {
  tool: string;
  args: JsonObject;
  state: JsonObject;
  context: JsonObject;
}

export interface Tools {
  names: string[];
  /** One at a time. Throws if the tool does. */
  run(request: ToolRequest): Promise<{ value: Json; state: JsonObject }>;
  close(): Promise<void>;
}

type Answer = { names: string[]; value?: Json; state?: Json; error?: string };

export async function startTools({ folder, tools }: ToolsPlace, signal: AbortSignal): Promise<Tools> {
  const closing = new AbortController();
  const { child, ended } = launch(
    process.execPath,
    hosting(HOST, folder, tools),
    { cwd: folder, stdio: ["ignore", "ignore", "pipe", "ipc"] },
    AbortSignal.any([signal, closing.signal]),
  );
  const close = async (): Promise<void> => {
    closing.abort();
    await ended;
  };
  const answer = async (prefix: string): Promise<Answer> => {
    const next = await Promise.race([new Promise<Answer>((resolve) => child.once("message", resolve)), ended]);
    signal.throwIfAborted();
    if (next === null || typeof next === "string") throw new Error(`The tools' process ${next ?? "exited."}`);
    if (next.error !== undefined) throw new Error(prefix + next.error);
    return next;
  };
  const run: Tools["run"] = async (request) => {
    // A failure to send means that the process has ended, which `answer` reports.
    child.send(request, () => {});
    const { value, state } = await answer(`The suite's tool ${request.tool} broke: `);
    return { value: snapshot(value ?? null, `The output of ${request.tool}`), state: snapshotObject(state, "state") };
  };
  const slow = setTimeout(() => closing.abort(), LOAD_MS);
  try {
    return { names: (await answer("")).names, run, close };
  } catch (error) {
    if (closing.signal.aborted) throw new Error("The tools' module was still loading after 30s.");
    await close();
    throw error;
  } finally {
    clearTimeout(slow);
  }
}

export async function toolNames(place: ToolsPlace, signal: AbortSignal): Promise<string[]> {
  const tools = await startTools(place, signal);
  await tools.close();
  return tools.names;
}
