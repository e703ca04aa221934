import type { Handoff, Run } from "../../api/runs.js";
import { type Field, fields, paragraphs } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { count, number, shellWord, time } from "../terminal/words.js";
import { stateLabel } from "./labels.js";

const LATEST_CALLS = 10;

export function handoffsView(runs: Run[]): Text[] {
  return runs.length === 0 ? ["No run has been handed to a person."] : paragraphs(...runs.map(runView));
}

function runView({ agent, run, started_at, ended_at, calls, denials, handoff, checkpointed }: Run): Text[] {
  const span = `started ${time(started_at)}${ended_at === null ? "" : `, ended ${time(ended_at)}`}`;
  return [
    toned("bold", `Run ${run} of ${agent}`),
    ...fields([
      ["Run", `${count(calls, "call")}, ${number(denials)} denied; ${span}`],
      ...(handoff ? handoffFields(handoff) : []),
      ["See", checkpointed ? `rungs checkpointed-runs ${shellWord(run)} --agent ${shellWord(agent)}` : null],
    ]),
  ];
}

export function handoffFields({ time: at, cause, reason, evidence, state }: Handoff): Field[] {
  return [
    ["Handoff", toned("yellow", reason), `${cause}, at ${time(at)}`],
    cause === "gave_up"
      ? ["Still stands", ...(evidence.length > 0 ? evidence : ["no write"])]
      : ["Caused by", ...evidence],
    [
      "Calls",
      state.length > LATEST_CALLS
        ? toned("dim", `the latest ${LATEST_CALLS}; \`rungs decisions --run\` lists all`)
        : null,
      ...state.slice(-LATEST_CALLS).map((call) => [`${call.id}  ${call.tool}  `, stateLabel(call.state)]),
    ],
  ];
}
