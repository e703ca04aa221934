import { type Text, toned } from "../terminal/text.js";
import { count } from "../terminal/words.js";
import { indent } from "../terminal/wrap.js";

/** `more` is true when counting stopped before the end of the queue. */
export type Waiting = Record<"held" | "unknown", { count: number; more: boolean }>;

/** The last paragraph of a status, if anything needs a person. */
export function waitingView({ held, unknown }: Waiting): Text[] {
  const line = (queue: Waiting["held"], noun: string, task: string): Text[] =>
    queue.count === 0 ? [] : indent(`${queue.more ? `${queue.count}+ ${noun}s` : count(queue.count, noun)} ${task}`);
  const lines = [
    ...line(held, "hold", "to answer: rungs review"),
    ...line(unknown, "unknown call", "to settle: rungs settle"),
  ];
  return lines.length === 0 ? [] : ["", toned("yellow", "Needs a person"), ...lines];
}
