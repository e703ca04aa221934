import type { Evaluator } from "../../api/board-records.js";
import { table } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { time } from "../terminal/words.js";

const TONES = { unsigned: "yellow", signed: "green", revoked: "red" } as const;

export function evaluatorsView(evaluators: Evaluator[]): Text[] {
  if (evaluators.length === 0) return ["There is no evaluator yet. `rungs board --record` notes each one."];
  const inOrder = evaluators.toSorted((one, other) => one.change.time.localeCompare(other.change.time));
  return table(
    ["ID", "AGENT", "STATE", "SINCE", "BY"],
    inOrder.map(({ id, agent, state, tasks, scoring, rubric, change, history }) => ({
      cells: [id, agent, toned(TONES[state], state), time(change.time), change.by],
      notes: [
        ...(change.from === null ? [] : [`Changed the ${change.parts.join(" and ")} of ${change.from}.`]),
        toned(
          "dim",
          [{ file: "tasks", sha256: tasks }, { file: "scoring", sha256: scoring }, ...rubric]
            .map(({ file, sha256 }) => `${file} ${sha256.slice(0, 12)}`)
            .join(", "),
        ),
        ...history.map(
          (each) => `${each.by} ${each.act} it at ${time(each.time)}${each.reason ? `: ${each.reason}` : "."}`,
        ),
      ],
    })),
  );
}
