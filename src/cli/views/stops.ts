import type { Stop, StopInput } from "../../api/administration.js";
import { paragraphs } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { shellWord, time } from "../terminal/words.js";
import { wrap } from "../terminal/wrap.js";
import { because } from "./labels.js";

function target({ agent, action }: Stop | StopInput): string {
  if (action) return `${action} of ${agent ?? "every agent"}`;
  return agent ? `every action of ${agent}` : "every agent";
}

export function stopsView(stops: Stop[]): Text[] {
  return stops.flatMap((stop) =>
    wrap([toned("red", "STOPPED"), ` ${target(stop)}, by ${stop.by} at ${time(stop.time)}${because(stop.reason)}`]),
  );
}

export function stoppedView({ agent, action }: StopInput, stops: Stop[]): Text[] {
  const words = [...(agent ? [agent] : []), ...(action ? ["--action", action] : [])];
  return paragraphs(stopsView(stops), [`To lift this stop: ${["rungs", "resume", ...words].map(shellWord).join(" ")}`]);
}

export function resumedView(input: StopInput, stops: Stop[]): Text[] {
  const rest = stops.length === 0 ? "No stop is in force." : "Still in force:";
  return [`Lifted the stop on ${target(input)}. ${rest}`, ...stopsView(stops)];
}
