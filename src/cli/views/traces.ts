import type { Trace, TraceDetail, TraceStep } from "../../api/board-records.js";
import { type Field, fields, paragraphs, table } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { time } from "../terminal/words.js";
import { wrap } from "../terminal/wrap.js";

const SCORES = { good: "passed", bad: "failed", error: "errored" };

export function tracesView(traces: Trace[], state: Trace["state"] | undefined): Text[] {
  if (traces.length === 0) return [`No trace is ${state ?? "queued"}.`];
  return table(
    ["ID", "AGENT", "ACTION", "VERSION", "FLAG", "STATE", "TASK", "TRIAL"],
    traces.map(({ id, agent, action, version, flag, state, task, trial }) => ({
      cells: [id, agent, action, version, flag, state === "overturned" ? toned("red", state) : state, task, trial],
    })),
  );
}

export function traceView(trace: TraceDetail): Text[] {
  const { steps } = trace;
  const missing = steps === null ? "Its transcript has been erased." : "No transcript was kept. See the file.";
  return paragraphs(
    [toned("bold", `Trace ${trace.id}`)],
    fields([
      ["Action", `${trace.agent} ${trace.action}, version ${trace.version}`],
      ["Trial", `${trace.trial} of task ${trace.task}, in ${trace.file}`],
      ["Scored", SCORES[trace.outcome]],
      ["Flag", trace.flag, trace.reason],
      ["Result", `${trace.result}, recorded by ${trace.recorded_by} at ${time(trace.time)}`],
      [
        "State",
        trace.state,
        ...trace.reviews.map(
          ({ by, good, reason }) => `${by} found it ${good ? "good" : "bad"}${reason ? `: ${reason}` : ""}`,
        ),
      ],
    ]),
    steps?.length ? fields(steps.flatMap(stepFields)) : [missing],
  );
}

/** Only the labels stand in the margin, so no text of a transcript can pass for another step. */
function stepFields(step: TraceStep): Field[] {
  if (step.kind === "message") return [[step.role, ...step.text.split(/\r?\n/)]];
  const notes = [step.approval, step.ran ? null : "did not run"].filter(Boolean).join(", ");
  return [
    ["call", [toned("bold", step.tool), ` ${step.text}`], notes ? toned("yellow", notes) : null],
    ["output", ...(step.output?.split(/\r?\n/) ?? [])],
  ];
}

export function reviewedView({ id, state, outcome, version }: Trace): Text[] {
  if (state !== "overturned") return [`The score of ${id} is upheld.`];
  return wrap(
    outcome === "good"
      ? `The pass ${id} is overturned. For the actions of its task, no result of version ${version} from that file or that evaluator meets a bar's \`evals\`: fix the scoring, and run the suite again.`
      : `The failure ${id} is overturned. The figures stay as they are: fix the scoring, and run the suite again.`,
  );
}
