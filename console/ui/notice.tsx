import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { messageOf } from "../../src/api/errors.js";
import type { Tone } from "./badge.js";
import { Sentence } from "./text.js";

const ICONS = { plain: Info, accent: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

interface Props {
  tone?: Tone;
  /** Whether a screen reader should break off to say it. */
  urgent?: boolean;
  action?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone = "plain", urgent, action, children }: Props): ReactElement {
  const Icon = ICONS[tone];
  return (
    <div className={`notice ${tone}`} role={urgent ? "alert" : undefined}>
      <Icon />
      <div>{children}</div>
      {action}
    </div>
  );
}

export function Failure({ error, action }: { error: unknown; action?: ReactNode }): ReactElement | null {
  if (!error) return null;
  return (
    <Notice tone="bad" urgent action={action}>
      <Sentence>{messageOf(error)}</Sentence>
    </Notice>
  );
}
