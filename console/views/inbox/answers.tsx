import { useMutation } from "@tanstack/react-query";
import { type ReactElement, type ReactNode, useEffect, useState } from "react";
import type { Permission } from "../../../src/api/permissions.js";
import { useIdentity, useMay } from "../../data/identity.js";
import { Button } from "../../ui/button.js";
import { Form, FormsLocked } from "../../ui/form.js";
import { Failure, Notice } from "../../ui/notice.js";
import { Sentence } from "../../ui/text.js";
import type { Turn } from "./queue.js";

/** A second click or key press, meant for what was there before, must not answer this unseen. */
const SETTLING_MS = 600;

/** One way to answer: at once, with a few fields, or with a form of its own. */
export type Answer = { label: string; hotkey: string; look?: "primary"; disabled?: boolean } & (
  | { now(): Promise<unknown> }
  | { fields: ReactNode; danger?: boolean; act(fields: FormData): Promise<unknown> }
  | { form(cancel: () => void): ReactNode }
);

interface Props {
  needs: Permission;
  turn: Turn;
  /** Why there is nothing left to answer, if so. */
  over: string | null;
  answers: (Answer | false)[];
  /** When this changes, the answers have come to mean something else. */
  meaning?: string;
  note?: ReactNode;
}

/** Whether `ms` have passed since `since` last changed. */
export function useElapsed(ms: number, since = ""): boolean {
  const wait = `${ms} ${since}`;
  const [waited, setWaited] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setWaited(wait), ms);
    return () => clearTimeout(timer);
  }, [ms, wait]);
  return waited === wait;
}

export function Answers({ needs, turn, over, answers: given, meaning, note }: Props): ReactElement {
  const { role } = useIdentity();
  const may = useMay(needs);
  const [chosen, setChosen] = useState<string>();
  const settled = useElapsed(SETTLING_MS, meaning);
  const direct = useMutation({ mutationFn: (act: () => Promise<unknown>) => act() });
  const answers = given.filter((each) => each !== false);
  const open = answers.find(({ hotkey }) => hotkey === chosen);
  const cancel = (): void => {
    setChosen(undefined);
    document.querySelector<HTMLElement>(".pane > article")?.focus({ preventScroll: true });
  };
  const next = (
    <Button hotkey={open ? undefined : "n"} onClick={turn.finish}>
      Next
    </Button>
  );

  // A form stays when someone else answers first. If it went, the rest of what is being typed would act as hotkeys.
  return (
    <FormsLocked value={over !== null}>
      {over !== null && (
        <Notice tone="warn" urgent action={next}>
          <Sentence>{over}</Sentence>
        </Notice>
      )}
      {open && "form" in open && open.form(cancel)}
      {open && "fields" in open && (
        <Form confirm={open.label} danger={open.danger} act={open.act} onCancel={cancel}>
          {open.fields}
        </Form>
      )}
      {over === null && !may && <p className="muted">The {role} role can read this, but not answer it.</p>}
      {over === null && may && !open && (
        <>
          <Failure error={direct.error} />
          <div className={settled ? "buttons" : "buttons settling"}>
            {answers.map((answer) => (
              <Button
                key={answer.hotkey}
                look={answer.look}
                hotkey={answer.hotkey}
                disabled={direct.isPending || answer.disabled || ("now" in answer && !settled)}
                onClick={() => ("now" in answer ? direct.mutate(answer.now) : setChosen(answer.hotkey))}
              >
                {answer.label}
              </Button>
            ))}
            {note && <span className="muted note">{note}</span>}
          </div>
        </>
      )}
    </FormsLocked>
  );
}
