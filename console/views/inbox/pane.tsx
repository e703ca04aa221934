import type { ReactElement, ReactNode } from "react";
import type { Decision } from "../../../src/api/decisions.js";
import { api } from "../../data/http.js";
import { setQuery } from "../../data/places.js";
import { useRead } from "../../data/reads.js";
import { Loaded } from "../../ui/states.js";
import { Text } from "../../ui/text.js";
import type { Turn } from "./queue.js";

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
      <article tabIndex={0} ref={takeFocus}>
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

/** So that the arrow keys scroll the item, and a screen reader begins with it. */
function takeFocus(element: HTMLElement | null): void {
  element?.focus({ preventScroll: true });
}
