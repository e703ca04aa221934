import { type ReactElement, useMemo, useState } from "react";
import { changesBetween, type FieldChange } from "../../../src/api/changes.js";
import type { JsonObject } from "../../../src/api/common.js";
import { MASK } from "../../../src/api/mask.js";
import { Button } from "../../ui/button.js";
import { Field } from "../../ui/form.js";
import { Text } from "../../ui/text.js";
import { Changes } from "../../ui/values.js";
import { asJson, type Draft, firstDraft, readDraft, typedAs } from "./draft.js";

export interface Editing {
  original: JsonObject;
  draft: Draft;
  setDraft(draft: Draft): void;
  /** Null while what is typed cannot be read. */
  args: JsonObject | null;
  fault: string | null;
  changes: FieldChange[];
}

export function useEditing(original: JsonObject): Editing {
  const [draft, setDraft] = useState(() => firstDraft(original));
  return useMemo(() => {
    const read = readDraft(draft, original);
    const outcome =
      "fault" in read
        ? { ...read, args: null, changes: [] }
        : { ...read, fault: null, changes: changesBetween(original, read.args) };
    return { original, draft, setDraft, ...outcome };
  }, [draft, original]);
}

export function Editor({ editing: { original, draft, setDraft, args } }: { editing: Editing }): ReactElement {
  if ("json" in draft) {
    return (
      <Field label="Arguments" hint="As JSON">
        <textarea
          className="mono"
          rows={10}
          spellCheck={false}
          value={draft.json}
          onChange={({ target }) => setDraft({ json: target.value })}
        />
      </Field>
    );
  }
  return (
    <div className="editor">
      {Object.entries(original).map(([name, value]) => {
        const hidden = value === MASK;
        const first = hidden ? "" : typedAs(value);
        const Control = first.length > 60 || first.includes("\n") ? "textarea" : "input";
        return (
          <Field key={name} label={<Text>{name}</Text>}>
            <Control
              className="mono"
              spellCheck={false}
              autoComplete="off"
              placeholder={hidden ? "Redacted. Leave it empty to keep it." : undefined}
              value={draft.fields.get(name) ?? first}
              onChange={({ target }) => setDraft({ fields: new Map(draft.fields).set(name, target.value) })}
            />
          </Field>
        );
      })}
      <Button look="quiet" disabled={!args} onClick={() => args && setDraft({ json: asJson(args) })}>
        Add or remove fields, as JSON
      </Button>
    </div>
  );
}

export function Difference({ editing: { fault, changes }, same }: { editing: Editing; same: string }): ReactElement {
  return (
    <output className="card difference" aria-label="Changes">
      {changes.length > 0 ? (
        <Changes of={changes} />
      ) : (
        <p className={fault ? "fault" : "muted"}>
          <Text>{fault ?? same}</Text>
        </p>
      )}
    </output>
  );
}
