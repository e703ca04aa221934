import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { Json, JsonObject } from "../../api/common.js";
import type { Decision, ResultInput } from "../../api/decisions.js";
import { edited, type Frame, field, textField } from "./frames.js";
import type { ToolCall } from "./read-call.js";
import { withEditNotice } from "./replies.js";
import { resultOf } from "./results.js";

const MAX_OPEN = 1000;

type Recorder = (decision: Decision, result: ResultInput) => Promise<Decision>;

/** A released call whose tool has asked the client for more. */
export interface Round {
  decision: Decision;
  asked: JsonObject;
  /** The upstream's own `requestState`, which the client never sees. */
  state: Json | undefined;
}

interface Task {
  decision: Decision;
  /** Its server has said that it completed, and has yet to give its result. */
  completed: boolean;
  recorded: boolean;
}

/** Released calls that were answered with something other than a result: a request for input, or a task handle. */
export class Unfinished {
  readonly #record: Recorder;
  readonly #rounds = new Map<string, Round>();
  readonly #tasks = new Map<string, Task>();

  constructor(record: Recorder) {
    this.#record = record;
  }

  /** Returns what to give the client if the response leaves the call open, and null if it is the call's result. */
  keep(response: Frame, decision: Decision, asked: JsonObject): Frame | null {
    const { result } = response.message;
    const type = field(result, "resultType");
    if (type === "input_required") {
      const token = `rungs-${randomUUID()}`;
      add(this.#rounds, token, { decision, asked, state: field(result, "requestState") });
      return edited(response, ["result", "requestState"], token);
    }
    const task = type === "task" ? textField(result, "taskId") : textField(result, "task", "taskId");
    if (task === undefined) return null;
    add(this.#tasks, task, { decision, completed: false, recorded: false });
    return response;
  }

  /** A state is good once, and only for the call that it was given to. */
  takeRound({ state = "", tool, args }: ToolCall): Round | null {
    const round = this.#rounds.get(state);
    if (round?.decision.tool !== tool || !isDeepStrictEqual(args, round.asked)) return null;
    this.#rounds.delete(state);
    return round;
  }

  /** Takes in the response to a `tasks/` request, and returns what to give the client. */
  async observeResponse({ message: { method, params } }: Frame, response: Frame): Promise<Frame> {
    const task = this.#tasks.get(textField(params, "taskId") ?? "");
    const { result } = response.message;
    // An error may be about the asking and not about the tool. A task that has failed says so in its status.
    if (!task || result === undefined) return response;
    if (method === "tasks/result") {
      await this.#finish(task, resultOf(response.message));
      return withEditNotice(response, task.decision);
    }
    await this.observeStatus(result);
    return field(result, "result") === undefined
      ? response
      : withEditNotice(response, task.decision, ["result", "result"]);
  }

  async observeStatus(news: Json | undefined): Promise<void> {
    const task = this.#tasks.get(textField(news, "taskId") ?? "");
    if (!task) return;
    const status = field(news, "status");
    task.completed ||= status === "completed";
    if (status === "cancelled") await this.#finish(task, { status: "unknown", output: "Its task was cancelled." });
    else if (status === "failed") await this.#finish(task, { ...resultOf(news), status: "failed" });
    else if (task.completed && field(news, "result") !== undefined) await this.#finish(task, resultOf(news));
  }

  /** Nobody will see how the rest end. */
  async abandon(): Promise<void> {
    const unknown: ResultInput = { status: "unknown", output: "The session ended before the call did." };
    const rounds = [...this.#rounds.values()].map(({ decision }) => this.#record(decision, unknown));
    const tasks = [...this.#tasks.values()].map((task) =>
      this.#finish(task, task.completed ? { status: "succeeded" } : unknown),
    );
    this.#rounds.clear();
    await Promise.all([...rounds, ...tasks]);
  }

  async #finish(task: Task, result: ResultInput): Promise<void> {
    if (task.recorded) return;
    task.recorded = true;
    task.decision = await this.#record(task.decision, result);
  }
}

/** The oldest makes room. If it had no result, its `result_timeout` makes it unknown. */
function add<Value>(open: Map<string, Value>, key: string, value: Value): void {
  open.set(key, value);
  if (open.size > MAX_OPEN) open.delete(open.keys().next().value ?? key);
}
