import { type ReactElement, useState } from "react";
import type { Json, JsonObject } from "../../../src/api/common.js";
import type { EvalDefinition } from "../../../src/api/eval-definitions.js";
import type { EvalItem, ItemScore } from "../../../src/api/evals.js";
import { Badge } from "../../ui/badge.js";
import { Button } from "../../ui/button.js";
import { Empty } from "../../ui/states.js";
import { LongText, Text } from "../../ui/text.js";
import { Value } from "../../ui/values.js";
import { shortened } from "../../words/decisions.js";
import type { Turn } from "../inbox/queue.js";

/** Anything deeper or longer is one block of JSON. */
const MOST = { depth: 3, entries: 30 };

/** Work that is judged as a reader would see it, so text is set as prose. Like all that an agent wrote, it stays text. */
export function Readable({ of: value, depth = 0 }: { of: Json; depth?: number }): ReactElement {
  if (typeof value === "string" && value.trim() !== "")
    return (
      <div className="prose">
        <LongText>{value}</LongText>
      </div>
    );
  const entries = typeof value === "object" && value !== null ? Object.entries(value) : [];
  if (entries.length === 0 || entries.length > MOST.entries || depth >= MOST.depth) return <Value of={value} />;
  if (Array.isArray(value))
    return (
      <ol className="readable">
        {entries.map(([place, each]) => (
          <li key={place}>
            <Readable of={each} depth={depth + 1} />
          </li>
        ))}
      </ol>
    );
  return (
    <dl className="readable">
      {entries.map(([name, each]) => (
        <div key={name}>
          <dt>
            <LongText>{name}</LongText>
          </dt>
          <dd>
            <Readable of={each} depth={depth + 1} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

function longestText(value: Json): string {
  if (typeof value !== "object" || value === null) return String(value ?? "");
  return Object.values(value)
    .map(longestText)
    .reduce((longest, each) => (each.length > longest.length ? each : longest), "");
}

/** One line by which to know it in a list. */
export function gistOf(value: Json): string {
  return shortened(longestText(value).replace(/[ \t\r\n]+/g, " "));
}

/** The whole item: first the field that the judges read, and beside it the fields that hold its sources. */
export function Work({ item, definition }: { item: JsonObject | null; definition?: EvalDefinition }): ReactElement {
  if (item === null) return <p className="muted">This item was erased.</p>;
  const holds = (field: string, path?: string | null): boolean => `${path ?? ""}.`.startsWith(`${field}.`);
  const isText = (field: string): boolean => holds(field, definition?.text);
  const isSource = (field: string): boolean =>
    !isText(field) && !!definition?.dials.some((dial) => dial.kind === "groundedness" && holds(field, dial.sources));
  const fields = Object.entries(item).sort(([one], [other]) => Number(isText(other)) - Number(isText(one)));
  const sources = fields.filter(([field]) => isSource(field));
  return (
    <div className={sources.length > 0 ? "columns" : undefined}>
      <div className="work">
        <Readable of={Object.fromEntries(fields.filter(([field]) => !isSource(field)))} />
      </div>
      {sources.length > 0 && (
        <div className="work sources">
          <Readable of={Object.fromEntries(sources)} />
        </div>
      )}
    </div>
  );
}

/** With `failed`, which is what a person said, it marks where the two differ. */
export function ItemScores({ scores, failed }: { scores: ItemScore[]; failed?: string[] }): ReactElement {
  const figure = (value: number): number => Number(value.toFixed(3));
  return (
    <ul className="card rows" aria-label="Scores">
      {scores.map(({ name, value, passed, disputed, reason, judges }) => (
        <li key={name}>
          <div className="badges">
            <strong>
              <Text>{name}</Text>
            </strong>
            <Badge tone={passed === null ? "plain" : passed ? "good" : "bad"}>
              {value === null ? "No score" : passed === null ? figure(value) : passed ? "Passed" : "Failed"}
              {value !== null && judges.length > 0 && ` at ${figure(value)}`}
            </Badge>
            {disputed && <Badge tone="warn">The judges disagreed</Badge>}
            {passed === failed?.includes(name) && <Badge tone="warn">Differs from the label</Badge>}
          </div>
          {reason && judges.length === 0 && (
            <blockquote>
              <LongText>{reason}</LongText>
            </blockquote>
          )}
          {judges.map((each) => (
            <blockquote key={each.judge}>
              <p className="muted">
                <Text>{each.judge}</Text> gave {figure(each.value)}
              </p>
              {each.reason && <LongText>{each.reason}</LongText>}
            </blockquote>
          ))}
        </li>
      ))}
    </ul>
  );
}

export function labelInWords({ by, good, failed, reason }: NonNullable<EvalItem["label"]>): string {
  const failing = failed.length > 0 ? `, failing ${failed.join(", ")}` : "";
  return `${by} labelled it ${good ? "good" : "bad"}${failing}${reason ? `: ${reason}` : "."}`;
}

/** What is open stays on the screen after it has left its list. */
export function useLastListed<Item>(listed: Item | undefined): Item | undefined {
  const [last, setLast] = useState(listed);
  if (listed !== undefined && listed !== last) setLast(listed);
  return listed ?? last;
}

export function NotListed({ turn }: { turn: Turn }): ReactElement {
  return (
    <>
      <Empty title="This is not in the list">It has been answered or erased, or it is further down.</Empty>
      <div className="more">
        <Button hotkey="n" onClick={turn.finish}>
          Next
        </Button>
      </div>
    </>
  );
}
