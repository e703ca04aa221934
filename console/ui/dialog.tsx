import { type ReactElement, type ReactNode, useId, useLayoutEffect, useRef, useState } from "react";
import { Button } from "./button.js";
import { Form, type FormProps } from "./form.js";
import { Text } from "./text.js";

export function Dialog({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose(): void;
  children: ReactNode;
}): ReactElement {
  const heading = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closed before it leaves the page, so that focus goes back to what opened it.
    return () => element?.close();
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={heading} onCancel={onClose}>
      <h2 id={heading}>
        <Text>{title}</Text>
      </h2>
      {children}
    </dialog>
  );
}

interface AskProps extends Omit<FormProps, "onCancel" | "confirm"> {
  label: string;
  title: string;
  confirm?: string;
  look?: "primary" | "quiet";
}

/** A button that asks before it acts. */
export function Ask({ label, title, look, confirm = label, act, ...form }: AskProps): ReactElement {
  const [open, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      <Button look={look} aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {label}
      </Button>
      {open && (
        <Dialog title={title} onClose={close}>
          <Form {...form} confirm={confirm} act={(fields) => act(fields).then(close)} onCancel={close} />
        </Dialog>
      )}
    </>
  );
}
