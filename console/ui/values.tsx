import { diffWordsWithSpace } from "diff";
import { ArrowRight } from "lucide-react";
import { type ReactElement, type ReactNode, useMemo } from "react";
import type { FieldChange } from "../../src/api/changes.js";
import type { Json, JsonObject } from "../../src/api/common.js";
import { LongText, Text } from "./text.js";

/** More fields than this are one block of JSON, which the browser lays out far sooner. */
const MAX_ROWS = 100;
const WORD_BY_WORD_ABOVE = 120;

/** Strings keep their quotes, so that "5" cannot pass for 5, nor a trailing space for nothing. */
export function Value({ of: value }: { of: Json }): ReactElement {
  if (typeof value === "string") {
    return (
      <span className="value">
        <LongText quoted>{value}</LongText>
      </span>
    );
  }
  const flat = JSON.stringify(value);
  return (
    <span className={typeof value === "object" ? "value" : "value scalar"}>
      <LongText>{flat.length <= 60 ? flat : JSON.stringify(value, null, 2)}</LongText>
    </span>
  );
}

export function Fields({ of: fields, none }: { of: JsonObject; none: string }): ReactElement {
  const entries = Object.entries(fields);
  if (entries.length === 0) return <p className="muted">{none}</p>;
  if (entries.length > MAX_ROWS) return <Output of={fields} />;
  return (
    <dl className="fields">
      {entries.map(([name, value]) => (
        <div key={name}>
          <dt>
            <LongText>{name}</LongText>
          </dt>
          <dd>
            <Value of={value} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function Output({ of: value }: { of: Json }): ReactElement {
  return (
    <div className="output">
      <Value of={value} />
    </div>
  );
}

export function Change({ from, to }: Omit<FieldChange, "field">): ReactElement {
  const long = typeof from === "string" && typeof to === "string" && from.length + to.length > WORD_BY_WORD_ABOVE;
  const words = useMemo(() => long && diffWordsWithSpace(from, to, { maxEditLength: 400 }), [long, from, to]);
  if (words) {
    return (
      <span className="value">
        {words
          .map(
            (part, at) =>
              ({ ...part, place: at + 1, Kind: part.added ? "ins" : part.removed ? "del" : "span" }) as const,
          )
          .map(({ value, place, Kind }) => (
            <Kind key={place}>
              <LongText>{value}</LongText>
            </Kind>
          ))}
      </span>
    );
  }
  return (
    <span className="change">
      <del>{from === undefined ? "absent" : <Value of={from} />}</del>
      <ArrowRight role="img" aria-hidden={false} aria-label="becomes" />
      <ins>{to === undefined ? "removed" : <Value of={to} />}</ins>
    </span>
  );
}

export function Changes({ of: changes }: { of: FieldChange[] }): ReactElement {
  return (
    <dl className="fields">
      {changes.map((change) => (
        <div key={change.field}>
          <dt>
            <Text>{change.field}</Text>
          </dt>
          <dd>
            <Change {...change} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** Labelled facts. One whose value is null or false is left out. */
export function Facts({ of: facts }: { of: Record<string, ReactNode> }): ReactElement {
  return (
    <dl className="facts">
      {Object.entries(facts).map(
        ([label, value]) =>
          (value ?? false) !== false && (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{typeof value === "string" ? <Text lines>{value}</Text> : value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
