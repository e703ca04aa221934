import { useMutation } from "@tanstack/react-query";
import { type ReactElement, type ReactNode, useEffect, useState } from "react";
import type { Decision } from "../../../src/api/decisions.js";
import { api } from "../../data/http.js";
import { type Ability, useIdentity, useMay } from "../../data/identity.js";
import { setQuery } from "../../data/places.js";
import { useRead } from "../../data/reads.js";
import { Button } from "../../ui/button.js";
import { Form } from "../../ui/form.js";
import { Failure, Notice } from "../../ui/notice.js";
import { Loaded } from "../../ui/states.js";
import { Sentence, Text } from "../../ui/text.js";
import type { Turn } from "./queue.js";

/** A second click or key press, meant for the item before, must not answer this one unseen. */
const SETTLING_MS = 600;

export interface CallPaneProps {
  call: Decision;
  turn: Turn;
}

export function CallPane({
  id,
  listed,
  children,
}: {
  id: string;
  listed?: Decision;
  children(call: Decision): ReactNode;
}): ReactElement {
  const read = useRead(["decision", id], () => api.getDecision(id));
  return <Loaded read={{ ...read, data: read.data ?? listed }}>{children}</Loaded>;
}

export function Pane({
  title,
  about,
  answers,
  children,
}: {
  title: string;
  about: ReactNode;
  answers: ReactNode;
  children: ReactNode;
}): ReactElement {
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so a keyboard must be able to reach it */}
      <article tabIndex={0}>
        <header>
          <button type="button" className="up" onClick={() => setQuery({ item: undefined })}>
            Back to the list
          </button>
          <h2>
            <Text>{title}</Text>
          </h2>
          <div className="about">{about}</div>
        </header>
        {children}
      </article>
      <footer className="answers">{answers}</footer>
    </>
  );
}

/** One way to answer: at once, with a few fields, or with a form of its own. */
export type Answer = { label: string; hotkey: string; look?: "primary" } & (
  | { now(): Promise<unknown> }
  | { fields: ReactNode; danger?: boolean; act(fields: FormData): Promise<unknown> }
  | { form(cancel: () => void): ReactNode }
);

interface AnswersProps {
  ability: Ability;
  turn: Turn;
  /** Why there is nothing left to answer, if so. */
  over: string | null;
  answers: (Answer | false)[];
  note?: ReactNode;
}

export function Answers({ ability, turn, over, answers: given, note }: AnswersProps): ReactNode {
  const { role } = useIdentity();
  const may = useMay(ability);
  const [chosen, setChosen] = useState<string>();
  const [ready, setReady] = useState(!turn.unasked);
  const direct = useMutation({ mutationFn: (act: () => Promise<unknown>) => act() });
  useEffect(() => {
    const timer = setTimeout(() => setReady(true), SETTLING_MS);
    return () => clearTimeout(timer);
  }, []);

  if (over !== null) {
    const next = (
      <Button hotkey="n" onClick={turn.finish}>
        Next
      </Button>
    );
    return (
      <Notice tone="warn" urgent action={next}>
        <Sentence>{over}</Sentence>
      </Notice>
    );
  }
  if (!may) return <p className="muted">The {role} role can read this, but not answer it.</p>;
  const answers = given.filter((each) => each !== false);
  const open = answers.find(({ label }) => label === chosen);
  const cancel = (): void => {
    setChosen(undefined);
    document.querySelector<HTMLElement>(".pane")?.focus({ preventScroll: true });
  };
  if (open && "form" in open) return open.form(cancel);
  if (open && "fields" in open) {
    return (
      <Form confirm={open.label} danger={open.danger} act={open.act} onCancel={cancel}>
        {open.fields}
      </Form>
    );
  }
  return (
    <>
      <Failure error={direct.error} />
      <div className="buttons">
        {answers.map((answer) => (
          <Button
            key={answer.label}
            look={answer.look}
            hotkey={answer.hotkey}
            disabled={!ready || direct.isPending}
            onClick={() => ("now" in answer ? direct.mutate(answer.now) : setChosen(answer.label))}
          >
            {answer.label}
          </Button>
        ))}
        {note && <span className="muted note">{note}</span>}
      </div>
    </>
  );
}
