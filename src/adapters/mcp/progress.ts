import type { Json } from "../../api/common.js";
import type { Decision } from "../../api/decisions.js";
import { edited, type Frame, field, frameOf } from "./frames.js";

const EVERY_MS = 5000;

/** Tells a client that asked for progress that its call is waiting. Values must rise, so the tool's own go on from these. */
export class Progress {
  readonly #token: Json | undefined;
  readonly #send: (frame: Frame) => void;
  #sent = 0;

  constructor(call: Frame, send: (frame: Frame) => void) {
    this.#token = field(call.message, "params", "_meta", "progressToken") ?? undefined;
    this.#send = send;
  }

  async during<Value>(hold: Decision, wait: Promise<Value>): Promise<Value> {
    const progressToken = this.#token;
    if (progressToken === undefined) return wait;
    const message = `Waiting for a person to answer ${hold.id}.`;
    const tell = (): void =>
      this.#send(
        frameOf({ method: "notifications/progress", params: { progressToken, progress: this.#sent++, message } }),
      );
    tell();
    const timer = setInterval(tell, EVERY_MS);
    return wait.finally(() => clearInterval(timer));
  }

  pass(frame: Frame): void {
    const { method, params } = frame.message;
    const follows =
      this.#sent > 0 && method === "notifications/progress" && field(params, "progressToken") === this.#token;
    const shift = (shifted: Frame, name: string): Frame => {
      const value = field(params, name);
      return typeof value === "number" ? edited(shifted, ["params", name], value + this.#sent) : shifted;
    };
    this.#send(follows ? ["progress", "total"].reduce(shift, frame) : frame);
  }
}
