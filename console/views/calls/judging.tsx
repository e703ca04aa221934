import type { ReactElement } from "react";
import type { Decision } from "../../../src/api/decisions.js";
import { api } from "../../data/http.js";
import { ReasonField, textOf } from "../../ui/form.js";

export function BadOutcomeFields(): ReactElement {
  return (
    <>
      <ReasonField hint="What was wrong?" />
      <label className="check">
        <input type="checkbox" name="critical" /> Critical: send every call of this action to a person from now on
      </label>
    </>
  );
}

export function judgeBad(id: string, fields: FormData): Promise<Decision> {
  return api.recordOutcome(id, { good: false, critical: fields.has("critical"), reason: textOf(fields, "reason") });
}
