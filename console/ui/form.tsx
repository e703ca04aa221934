import { useMutation } from "@tanstack/react-query";
import { createContext, type KeyboardEvent, type ReactElement, type ReactNode, use } from "react";
import { Button } from "./button.js";
import { Failure } from "./notice.js";

/** True where what the forms inside would answer no longer waits for an answer. */
export const FormsLocked = createContext(false);

export interface FormProps {
  /** The words on the button. */
  confirm: string;
  danger?: boolean;
  disabled?: boolean;
  act(fields: FormData): Promise<unknown>;
  onCancel(): void;
  children: ReactNode;
}

/** Keeps what was typed when the server refuses it. Ctrl+Enter sends it from any field, and Escape cancels. */
export function Form({ confirm, danger, disabled: unready, act, onCancel, children }: FormProps): ReactElement {
  const disabled = use(FormsLocked) || unready;
  const { mutate, isPending, error } = useMutation({ mutationFn: act });
  const onKeyDown = (event: KeyboardEvent<HTMLFormElement>): void => {
    if (event.key === "Escape") onCancel();
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.currentTarget.requestSubmit();
  };
  return (
    <form
      className="form"
      ref={focusFirstField}
      onKeyDown={onKeyDown}
      onSubmit={(event) => {
        event.preventDefault();
        if (!isPending && !disabled) mutate(new FormData(event.currentTarget));
      }}
    >
      {children}
      <Failure error={error} />
      <div className="buttons">
        <Button type="submit" look={danger ? "danger" : "primary"} disabled={disabled} aria-busy={isPending}>
          {confirm}
        </Button>
        <Button onClick={onCancel}>Cancel</Button>
      </div>
    </form>
  );
}

function focusFirstField(form: HTMLFormElement | null): void {
  form?.querySelector<HTMLElement>("input, textarea, select, button")?.focus();
}

export function Field({
  label,
  hint,
  children,
}: {
  label: ReactNode;
  hint?: ReactNode;
  children: ReactNode;
}): ReactElement {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label className="field">
      <span className="label">
        {label} {hint && <span className="muted">{hint}</span>}
      </span>
      {children}
    </label>
  );
}

export function ReasonField({ optional, hint }: { optional?: boolean; hint?: string }): ReactElement {
  return (
    <Field label="Reason" hint={[optional && "Optional.", hint].filter(Boolean).join(" ")}>
      <input name="reason" required={!optional} pattern=".*\S.*" maxLength={10_000} autoComplete="off" />
    </Field>
  );
}

/** Undefined for a field that was left empty. */
export function textOf(fields: FormData, name: string): string | undefined {
  return String(fields.get(name) ?? "").trim() || undefined;
}
